/* The rows that a sweep has: each operation's rank counts and sizes. It makes no MPI call. */
#ifndef MPI_BENCH_EXTENT_H
#define MPI_BENCH_EXTENT_H

#include "mpi/bench/settings.h"

bool bench_can_be_in_place(unsigned flow);

/* The call as the driver sets it, but for its communicator, its size and its buffers. */
struct bench_call bench_describe(const struct bench_settings *settings,
                                 const struct bench_choice *choice, int ranks, int rank);

struct bench_series bench_ranks_of(const struct bench_settings *settings,
                                   const struct bench_choice *choice);

enum bench_limit {
    BENCH_WITHIN_LIMITS,
    BENCH_PAST_COUNTS, /* MPI's counts and displacements are ints */
    BENCH_PAST_MEMORY,
};

struct bench_extent {
    struct bench_series sizes;
    int64_t largest;        /* the largest of `sizes` */
    enum bench_limit limit; /* why some that were asked for are left out */
    int64_t first_left_out; /* the smallest of them */
};

struct bench_extent bench_extent_of(const struct bench_settings *settings,
                                    const struct bench_choice *choice, int ranks);

#endif
