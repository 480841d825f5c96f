/* A program before and after an edit, for `wtime compare`. With -DEDITED the work is even, and a
 * new call stands on the line of an old one. With an argument, a fixed amount of work is shared
 * out, after a set-up that only rank 0 does. It sleeps, so that it needs no core for each rank. */
#include <mpi.h>
#include <time.h>
#include <wtime.h>

static void work(const char *region, double seconds)
{
    wtime_region_begin(region);
    nanosleep(&(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, nullptr);
    wtime_region_end(region);
}

static void step(int rank)
{
    double sums[8] = {};
#ifdef EDITED
    const double seconds = 0.02 + 0 * rank;
#line 100
    MPI_Allreduce(MPI_IN_PLACE, sums, 3, MPI_DOUBLE, MPI_MIN, MPI_COMM_WORLD);
#else
    const double seconds = rank == 1 ? 0.038 : 0.002;
#line 99
#endif
    MPI_Allreduce(MPI_IN_PLACE, sums, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    work("solve", seconds);
    MPI_Allreduce(MPI_IN_PLACE, sums, 8, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    __asm__ volatile(""); /* so that the call above does not become a jump */
}

int main(int argc, char **argv)
{
    int rank = 0;
    int size = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (argc > 1) {
        work("set-up", rank == 0 ? 0.2 : 0);
        MPI_Barrier(MPI_COMM_WORLD);
        work("solve", 0.8 / size);
    }
    for (int i = 0; i < 20 && argc == 1; i++) {
        step(rank);
    }
    MPI_Finalize();
    return 0;
}
