/* The data that -c sends, and what each rank should then receive. */
#ifndef MPI_BENCH_DATA_H
#define MPI_BENCH_DATA_H

#include "mpi/bench/call.h"

/* Where a block comes from. */
struct bench_source {
    int rank;
    int64_t first_element; /* of what that rank wrote */
    /* In a reduction, how many more ranks contribute. They follow `rank` in steps of `stride`, or
     * of 1 if that is 0. */
    int others;
    int stride;
};

/* This rank's data for that round. */
void bench_write(const struct bench_call *call, uint64_t round, char *buffer, int64_t elements);

/* Fills the buffer with bytes that no correct result has. */
void bench_spoil(const struct bench_call *call, char *buffer, int64_t elements);

/* Whether the block's call->count elements are right. */
bool bench_holds(const struct bench_call *call, uint64_t round, const char *block,
                 struct bench_source source);

#endif
