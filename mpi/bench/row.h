/* One row of `wtime bench`: one operation at one size. */
#ifndef MPI_BENCH_ROW_H
#define MPI_BENCH_ROW_H

#include "mpi/bench/memory.h"
#include "tools/result/bench.h"

struct bench_task {
    const struct bench_settings *settings;
    const struct bench_choice *choice;
    struct bench_pool *pool;
    wtime_sync *sync;
    MPI_Comm comm;
    int64_t bytes;
};

/* From now on, SIGINT and SIGTERM end the row in hand, on all ranks together. */
void bench_catch_interrupts(void);

/* Collective. Adds the row to `results`, which is null but on rank 0. A command status. */
int bench_measure_row(const struct bench_task *task, bench_row_list *results);

#endif
