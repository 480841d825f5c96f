#include "tools/command/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tools/command/process.h"

static bool is_showing;

/* A launcher reads its ranks' standard error through a pipe, so it is the launcher's own that
 * counts. Linux shows it in /proc. MPICH has a proxy in between. */
static bool launcher_has_terminal(void)
{
    struct process launcher = process_describe(getppid());
    if (strncmp(launcher.name, "hydra_pmi", 9) == 0) {
        launcher = process_describe(launcher.parent);
    } else if (!process_is_launcher(&launcher)) {
        return false;
    }
    char path[64];
    char device[64] = "";
    snprintf(path, sizeof path, "/proc/%ld/fd/2", launcher.id);
    return readlink(path, device, sizeof device) > 8 &&
           (strncmp(device, "/dev/pts", 8) == 0 || strncmp(device, "/dev/tty", 8) == 0);
}

void progress_show(const char *format, ...)
{
    static int is_watched = -1;
    if (is_watched < 0) {
        is_watched = isatty(STDERR_FILENO) || launcher_has_terminal();
    }
    if (is_watched) {
        va_list arguments;
        va_start(arguments, format);
        fputs("\r\033[K", stderr);
        vfprintf(stderr, format, arguments);
        fflush(stderr);
        va_end(arguments);
        is_showing = true;
    }
}

void progress_clear(void)
{
    if (is_showing) {
        fputs("\r\033[K", stderr);
        fflush(stderr);
        is_showing = false;
    }
}
