/* Rank 1 does something for longer than rank 0. That is neither what it does most, nor what it is
 * doing while rank 0 waits. This file is compiled as C and as C++. */
#include <fcntl.h>
#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "opal/wtime.h"
#include "test/support/work.h"

#define APART __attribute__((noinline))

static const int64_t millisecond = 1000000;
static int rank;
static volatile double sink = 1;

/* Every function comes here, and most of the time is in the C library. */
static APART void burn(int64_t ns)
{
    const int64_t end_ns = work_clock_ns(CLOCK_THREAD_CPUTIME_ID) + ns;
    while (work_clock_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns) {
        for (int i = 0; i < 2000; i++) {
            sink = exp(sin(sink));
        }
    }
}

static APART void busiest(void)
{
    burn(32 * millisecond);
    sink = 2;
}

static APART void last(void)
{
    burn(30 * millisecond);
    sink = 3;
}

#ifdef __cplusplus
#include <map>
#include <string>
#include <vector>
namespace physics
{
    template<typename Cells> struct Solver {
        APART std::vector<int> planted(const Cells &cells) const
        {
            burn(28 * millisecond);
            return std::vector<int>(cells.size());
        }
    };
} /* namespace physics */
#define planted() physics::Solver<std::map<std::string, std::vector<double>>>().planted({})
#else
static APART void planted(void)
{
    burn(28 * millisecond);
    sink = 4;
}
#endif

static inline __attribute__((always_inline)) void inlined(void)
{
    const int64_t end_ns = work_clock_ns(CLOCK_THREAD_CPUTIME_ID) + 28 * millisecond;
    while (work_clock_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns) {
        for (int i = 0; i < 50000; i++) {
            sink = sink * 0.5 + 1;
        }
    }
}

static APART void dozing(void)
{
    work_sleep_ns(60 * millisecond);
    sink = 5;
}

static void *write_late(void *file)
{
    work_sleep_ns(60 * millisecond);
    return write(*(int *)file, "", 1) == 1 ? file : nullptr;
}

static APART void reading(void)
{
    int ends[2];
    char byte = 0;
    pthread_t writer;
    if (pipe(ends) != 0 || pthread_create(&writer, nullptr, write_late, &ends[1]) != 0 ||
        read(ends[0], &byte, 1) != 1) {
        MPI_Abort(MPI_COMM_WORLD, 1);
        return;
    }
    pthread_join(writer, nullptr);
    close(ends[0]);
    close(ends[1]);
}

/* If it were inlined, the finding would name its caller too. */
static APART void step(const char *how)
{
    int value = 0;
    wtime_region_begin("step");
    wtime_region_begin("extra");
    if (rank == 1 && strcmp(how, "computes") == 0) {
        planted();
    } else if (rank == 1 && strcmp(how, "inlined") == 0) {
        inlined();
    } else if (rank == 1) {
        (strcmp(how, "sleeps") == 0 ? dozing : reading)();
    }
    wtime_region_end("extra");
    MPI_Send(&value, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD); /* after */
    if (strcmp(how, "computes") == 0 || strcmp(how, "inlined") == 0) {
        busiest();
        last();
    }
    MPI_Barrier(MPI_COMM_WORLD); /* before */
    wtime_region_end("step");
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 6 && argc > 1; i++) {
        step(argv[1]);
    }
    return MPI_Finalize();
}
