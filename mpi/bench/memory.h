/* One pool of memory for the whole sweep, checked against every limit before anything runs. */
#ifndef MPI_BENCH_MEMORY_H
#define MPI_BENCH_MEMORY_H

#include "mpi/bench/settings.h"
#include "tools/result/record.h"

struct bench_pool {
    char *bytes;
    size_t size;
    /* Every row's receive buffer starts at this offset, so each row warms it for the next. */
    size_t send_size;
    size_t next; /* where the next cold buffers start, from row to row */
};

/* Collective on MPI_COMM_WORLD. Sizes that the user gave are refused if MPI or a host cannot hold
 * them. The default ones are cut to fit, and `left_out` gets a line for each operation that loses
 * some. Returns a command status. */
int bench_reserve(struct bench_settings *settings, struct bench_pool *pool, text_list *left_out);

/* Prints the lines, if there are any, as one line on standard error. */
void bench_tell_left_out(const text_list *left_out);

/* Points the call at its buffers: the same ones, or for cold ones the next in the pool. */
void bench_place(struct bench_pool *pool, bool is_cold, struct bench_room room,
                 struct bench_call *call);

#endif
