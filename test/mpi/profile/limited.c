/* Programs that reporting could hurt: limited memory REGIONS SPARE-MB | file BYTES | children. Rank
 * 0 prints "done" after MPI_Finalize. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "opal/wtime.h"
#include "test/support/ranks.h"
#include "test/support/work.h"

static volatile sig_atomic_t signals;

static void count_signal([[maybe_unused]] int number)
{
    signals++;
}

static void limit(int resource, rlim_t most)
{
    setrlimit(resource, &(struct rlimit){.rlim_cur = most, .rlim_max = most});
}

static void fill_memory(long regions, long spare_mb)
{
    char text[64] = "";
    for (long i = 0; i < regions; i++) {
        snprintf(text, sizeof text, "region %ld", i);
        wtime_region_begin(text);
        wtime_region_end(text);
    }
    FILE *usage = fopen("/proc/self/statm", "re");
    if (usage != nullptr && fgets(text, sizeof text, usage) != nullptr && spare_mb >= 0) {
        limit(RLIMIT_AS, (rlim_t)(strtol(text, nullptr, 10) * getpagesize() + (spare_mb << 20)));
    }
    if (usage != nullptr) {
        fclose(usage);
    }
}

int main(int argc, char **argv)
{
    ranks_begin(MPI_THREAD_SINGLE);
    MPI_Barrier(MPI_COMM_WORLD);
    if (argc == 4) {
        fill_memory(strtol(argv[2], nullptr, 10), strtol(argv[3], nullptr, 10));
    } else if (argc == 3) {
        limit(RLIMIT_FSIZE, (rlim_t)strtol(argv[2], nullptr, 10));
    } else {
        signal(SIGCHLD, count_signal);
    }
    MPI_Finalize();
    work_sleep_ns(argc == 2 ? 100000000 : 0);
    if (world_rank == 0 && signals == 0 && waitpid(-1, nullptr, WNOHANG | __WALL) < 0 &&
        errno == ECHILD) {
        puts("done");
    }
    return 0;
}
