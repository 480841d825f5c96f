/* A point that has samples, as a row of the result. */
#ifndef MPI_BENCH_ROW_H
#define MPI_BENCH_ROW_H

#include "mpi/bench/trial.h"
#include "tools/result/bench.h"

/* Collective. `rows` is null but on rank 0. */
void bench_add_row(struct bench_point *point, bench_row_list *rows);

/* On rank 0 alone, and so without what only the other ranks know. */
void bench_add_draft(struct bench_point *point, bench_row_list *rows);

#endif
