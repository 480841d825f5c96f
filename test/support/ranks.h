/* Checks that must hold on every rank. Rank 0 prints "pass WHAT" or "fail WHAT", and `adopt` in
 * tap.sh turns those lines into TAP. */
#ifndef TEST_SUPPORT_RANKS_H
#define TEST_SUPPORT_RANKS_H

#include <mpi.h>
#include <stdio.h>

static int world_rank;
static int world_size;

static inline void ranks_begin(int threading)
{
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, threading, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
}

static inline double ranks_largest(double value)
{
    PMPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

static inline void ranks_check(bool passed, const char *what)
{
    const bool failed = ranks_largest(!passed) > 0;
    if (world_rank == 0) {
        printf("%s %s\n", failed ? "fail" : "pass", what);
        fflush(stdout);
    }
}

static inline void ranks_note(const char *what, double value)
{
    const double largest = ranks_largest(value);
    if (world_rank == 0) {
        printf("# %s %g\n", what, largest);
    }
}

#endif
