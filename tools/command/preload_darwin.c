#include "tools/command/preload.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tools/command/command.h"
#include "tools/command/environment.h"

/* The inserted library brings libwtime with it. There are no others on this system. */
int preload_arrange(const char *folder, [[maybe_unused]] const char *name,
                    [[maybe_unused]] const char *tool)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/libwtime_interpose.dylib", folder);
    if (access(path, R_OK) != 0) {
        return command_fail("cannot insert %s: %s", path, strerror(errno));
    }
    environment_prepend("DYLD_INSERT_LIBRARIES", path);
    return COMMAND_OK;
}

const char *preload_obstacle(const char *path)
{
    static const char *const protected[] = {"/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/",
                                            "/System/"};
    for (size_t i = 0; i < OPAL_COUNT_OF(protected); i++) {
        if (strncmp(path, protected[i], strlen(protected[i])) == 0) {
            return "System Integrity Protection covers it";
        }
    }
    return nullptr;
}
