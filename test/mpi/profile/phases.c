/* Rank 0 is slow in setting up, and then rank 2 in each step. */
#include <mpi.h>

#include "opal/wtime.h"
#include "test/support/work.h"

static int rank;

static __attribute__((noinline)) void setting_up(void)
{
    work_sleep_ns(rank == 0 ? 700000000 : 0);
    MPI_Bcast(&(int){}, 1, MPI_INT, 0, MPI_COMM_WORLD);
}

static __attribute__((noinline)) void solving(void)
{
    work_sleep_ns(rank == 2 ? 40000000 : 5000000);
    MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    wtime_region_begin("set up");
    setting_up();
    wtime_region_end("set up");
    MPI_Pcontrol(1);
    for (int i = 0; i < 8; i++) {
        wtime_region_begin("step");
        wtime_region_begin("solve");
        solving();
        wtime_region_end("solve");
        wtime_region_end("step");
    }
    return MPI_Finalize();
}
