/* A PMPI tool that gives small broadcasts a long way to travel: the root leaves at once, and the
 * others 20 ms after it. With NAIVE_LOOP, a program that prints the mean time of such a call in a
 * loop. */
#include <mpi.h>
#include <stdio.h>

#include "test/support/work.h"

enum {
    LATENCY_NS = 20000000,
    CALLS = 200,
};

int MPI_Bcast(void *buffer, int count, MPI_Datatype datatype, int root, MPI_Comm comm)
{
    int rank = 0;
    int64_t sent_ns = work_clock_ns(CLOCK_MONOTONIC);
    PMPI_Comm_rank(comm, &rank);
    PMPI_Bcast(&sent_ns, 1, MPI_INT64_T, root, comm);
    /* A little more, since the bench's clock is not slewed and this one is. */
    const int64_t left_ns = sent_ns + LATENCY_NS * 101 / 100 - work_clock_ns(CLOCK_MONOTONIC);
    if (rank != root && left_ns > 0) {
        work_sleep_ns(left_ns);
    }
    return PMPI_Bcast(buffer, count, datatype, root, comm);
}

#ifdef NAIVE_LOOP
int main(void)
{
    int rank = 0;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const double start_s = MPI_Wtime();
    for (int i = 0, item = 0; i < CALLS; i++) {
        MPI_Bcast(&item, 1, MPI_INT, 0, MPI_COMM_WORLD);
    }
    if (rank == 1) {
        printf("%f\n", (MPI_Wtime() - start_s) / CALLS);
    }
    return MPI_Finalize();
}
#endif
