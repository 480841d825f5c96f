/* One pool of memory for the whole sweep, checked against every limit before anything runs. */
#ifndef MPI_BENCH_MEMORY_H
#define MPI_BENCH_MEMORY_H

#include "mpi/bench/settings.h"

struct bench_pool {
    char *bytes;
    size_t size;
    size_t next; /* where the next cold buffers start, from row to row */
};

/* Collective on MPI_COMM_WORLD. Refuses what MPI or a host cannot hold. A command status. */
int bench_reserve(const struct bench_settings *settings, struct bench_pool *pool);

/* Points the call at its buffers: the same ones, or for cold ones the next in the pool. */
void bench_place(struct bench_pool *pool, bool is_cold, struct bench_call *call);

#endif
