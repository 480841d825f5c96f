/* What preloading a library adds to the start of a process. Arguments: a program and a library. */
#include <spawn.h>
#include <sys/wait.h>

#include "test/perf/compare.h"

static char *arguments[2];
static char preload[4096];

static void start(char *setting)
{
    char *environment[] = {setting, nullptr};
    pid_t child = 0;
    posix_spawn(&child, arguments[0], nullptr, nullptr, arguments, environment);
    waitpid(child, nullptr, 0);
}

REPEAT(plain, start(nullptr))
REPEAT(preloaded, start(preload))

int main(int argc, char **argv)
{
    if (argc != 3) {
        return 2;
    }
    arguments[0] = argv[1];
    snprintf(preload, sizeof preload, "LD_PRELOAD=%s", argv[2]);
    struct contender both[] = {{"without", plain, 0}, {"with", preloaded, 0}};
    compare(both, 2, 10);
    print_ratio("added to start-up", both[1].median_ns - both[0].median_ns, "an empty program",
                both[0].median_ns);
    return 0;
}
