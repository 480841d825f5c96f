/* Turns a point (one operation at one size; see trial.h) that has samples into a row of the
 * result. */
#ifndef MPI_BENCH_ROW_H
#define MPI_BENCH_ROW_H

#include "mpi/bench/trial.h"
#include "tools/result/bench.h"

/* Collective. `rows` is null except on rank 0. */
void bench_add_row(struct bench_point *point, bench_row_list *rows);

/* Adds a provisional row. Called on rank 0 alone, so the row lacks the figures that need the other
 * ranks. */
void bench_add_draft(struct bench_point *point, bench_row_list *rows);

#endif
