#include "tools/command/progress.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_showing;

/* A launcher reads its ranks' standard error through a pipe, so it is the launcher's own that
 * counts. Linux shows it in /proc. MPICH has a proxy in between. */
static bool launcher_has_terminal(long process)
{
    char path[64];
    char text[256] = "";
    snprintf(path, sizeof path, "/proc/%ld/stat", process);
    FILE *file = fopen(path, "re");
    const char *name_end =
        file != NULL && fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    if (file != NULL) {
        fclose(file);
    }
    if (name_end == NULL) {
        return false;
    }
    if (strstr(text, "(hydra_pmi") != NULL) {
        process = strtol(name_end + strlen(") S "), NULL, 10);
    } else if (strstr(text, "(mpi") == NULL && strstr(text, "rterun") == NULL) {
        return false;
    }
    snprintf(path, sizeof path, "/proc/%ld/fd/2", process);
    return readlink(path, text, sizeof text) > 8 &&
           (strncmp(text, "/dev/pts", 8) == 0 || strncmp(text, "/dev/tty", 8) == 0);
}

void progress_show(const char *format, ...)
{
    static int is_watched = -1;
    if (is_watched < 0) {
        is_watched = isatty(STDERR_FILENO) || launcher_has_terminal(getppid());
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
