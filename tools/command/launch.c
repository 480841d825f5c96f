#include "tools/command/launch.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "opal/process/runtime.h"
#include "tools/command/command.h"

int launch_prepend(const char *variable, const char *entry)
{
    const char *old = getenv(variable);
    char *value = NULL;
    if (old == NULL || *old == '\0') {
        return setenv(variable, entry, 1);
    }
    if (asprintf(&value, "%s:%s", entry, old) < 0) {
        return -1;
    }
    const int status = setenv(variable, value, 1);
    free(value);
    return status;
}

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* As mpirun does: along PATH, and then in the working folder. */
static void find_program(const char *name, char path[PATH_MAX])
{
    const bool is_bare = strchr(name, '/') == NULL;
    for (const char *folder = is_bare ? getenv("PATH") : NULL; folder != NULL;) {
        const int length = (int)strcspn(folder, ":");
        snprintf(path, PATH_MAX, "%.*s%s/%s", length, folder, length == 0 ? "." : "", name);
        if (is_program(path)) {
            return;
        }
        folder = folder[length] == ':' ? folder + length + 1 : NULL;
    }
    snprintf(path, PATH_MAX, "%s%s", is_bare && is_program(name) ? "./" : "", name);
}

static const char *find_obstacle(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return NULL;
    }
    if (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
        ((status.st_mode & S_ISGID) && status.st_gid != getgid())) {
        return "it is set-user-ID or set-group-ID";
    }
    return S_ISREG(status.st_mode) ? preload_obstacle(path) : NULL;
}

/* The libraries are wherever the libwtime of this very process is. */
static int arrange(const char *extra)
{
    Dl_info library;
    Dl_info command;
    char folder[PATH_MAX];
    if (!dladdr(wtime_runtime(), &library) || !dladdr(&command_current, &command) ||
        library.dli_fbase == command.dli_fbase || realpath(library.dli_fname, folder) == NULL) {
        return command_fail("this build has no shared libwtime to preload");
    }
    char *name = strrchr(folder, '/');
    *name++ = '\0';
    if (strpbrk(folder, ":;") != NULL) {
        return command_fail("cannot preload from %s: the loader splits paths at : and ;", folder);
    }
    return preload_arrange(folder, name, extra);
}

int launch_program(char **arguments, const char *extra)
{
    if (arguments[0] == NULL) {
        return command_misuse("name the program to run");
    }
    const int status = arrange(extra);
    if (status != COMMAND_OK) {
        return status;
    }
    char path[PATH_MAX];
    find_program(arguments[0], path);
    const char *obstacle = find_obstacle(path);
    if (obstacle != NULL) {
        command_note("%s cannot take a preload, because %s; it runs without wtime", arguments[0],
                     obstacle);
    }
    execvp(path, arguments);
    return command_fail("cannot run %s: %s", arguments[0], strerror(errno));
}
