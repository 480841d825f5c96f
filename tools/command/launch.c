#include "tools/command/launch.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "opal/text/units.h"
#include "tools/command/command.h"
#include "tools/command/parts.h"
#include "tools/command/preload.h"

static bool is_program(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

/* As mpirun does: along PATH, and then in the working folder. */
static void find_program(const char *name, char path[PATH_MAX])
{
    const bool is_bare = strchr(name, '/') == nullptr;
    for (const char *folder = is_bare ? getenv("PATH") : nullptr; folder != nullptr;) {
        const int length = (int)strcspn(folder, ":");
        snprintf(path, PATH_MAX, "%.*s%s/%s", length, folder, length == 0 ? "." : "", name);
        if (is_program(path)) {
            return;
        }
        /* NOLINTNEXTLINE(*ArrayBound): strcspn stays inside the text. */
        folder = folder[length] == ':' ? folder + length + 1 : nullptr;
    }
    snprintf(path, PATH_MAX, "%s%s", is_bare && is_program(name) ? "./" : "", name);
}

static const char *find_obstacle(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return nullptr;
    }
    if (((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
        ((status.st_mode & S_ISGID) && status.st_gid != getgid())) {
        return "it is set-user-ID or set-group-ID";
    }
    return S_ISREG(status.st_mode) ? preload_obstacle(path) : nullptr;
}

static int arrange(const char *tool)
{
    char folder[PATH_MAX];
    const char *name = parts_find_library(folder);
    if (name == nullptr) {
        return command_fail("this build has no shared libwtime to preload");
    }
    if (strpbrk(folder, ":;") != nullptr) {
        return command_fail("cannot preload from %s: the loader splits paths at : and ;", folder);
    }
    /* A wrapper script may go elsewhere before it starts the program. */
    char here[PATH_MAX];
    setenv("WTIME_FOLDER", getcwd(here, sizeof here) != nullptr ? here : "", 1);
    /* So that the libraries can tell the program from the helpers that it starts. */
    setenv("WTIME_PID", opal_exact(getpid()).text, 1);
    /* So that they can tell whether it has run other programs, whose page faults add to these. */
    struct rusage children = {};
    getrusage(RUSAGE_CHILDREN, &children);
    setenv("WTIME_CHILD_FAULTS", opal_exact((double)children.ru_minflt).text, 1);
    return preload_arrange(folder, name, tool);
}

int launch_program(char **arguments, const char *tool)
{
    if (arguments[0] == nullptr) {
        return command_misuse("name the program to run");
    }
    const int status = arrange(tool);
    if (status != COMMAND_OK) {
        return status;
    }
    char path[PATH_MAX];
    find_program(arguments[0], path);
    const char *obstacle = find_obstacle(path);
    if (obstacle != nullptr) {
        command_note("%s cannot take a preload, because %s; it runs without wtime", arguments[0],
                     obstacle);
    }
    /* NOLINTNEXTLINE(*GenericTaint): running the user's program is the purpose. */
    execvp(path, arguments);
    return command_fail("cannot run %s: %s", arguments[0], strerror(errno));
}
