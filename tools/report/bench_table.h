/* Bench results as tables, for `wtime bench` and `wtime report`. Needs no MPI. */
#ifndef TOOLS_REPORT_BENCH_TABLE_H
#define TOOLS_REPORT_BENCH_TABLE_H

#include "tools/result/json.h"

/* Prints the last row at once, under a heading if it starts a new series. */
void bench_print_last_row(FILE *stream, const json_object *rows);

/* Explains the marks that these rows have. */
void bench_write_legend(FILE *stream, const json_object *rows, enum opal_format format);

/* The rows and the legend. */
void bench_write_table(FILE *stream, const json_object *rows, bool names_files,
                       enum opal_format format);

bool bench_is_unfinished(const json_object *result);

/* A new array of the rows of several results, each given its result's "file". */
json_object *bench_rows_of(const json_object *results);

#endif
