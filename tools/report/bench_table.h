/* Bench results as tables, for `wtime bench` and `wtime report`. */
#ifndef TOOLS_REPORT_BENCH_TABLE_H
#define TOOLS_REPORT_BENCH_TABLE_H

#include "opal/text/escape.h"
#include "tools/result/result.h"

/* Whether its operation or its number of ranks differs from the row before. */
bool bench_starts_series(const bench_row_list *rows, size_t index);

/* Prints the last row at once, under a heading if it starts a new series. */
void bench_print_last_row(FILE *stream, const bench_row_list *rows);

/* Explains the marks that these rows have. */
void bench_write_legend(FILE *stream, const bench_row_list *rows, enum opal_format format);

/* The rows and the legend. */
void bench_write_table(FILE *stream, const bench_row_list *rows, bool names_files,
                       enum opal_format format);

/* For a terminal. */
void bench_write_histograms(FILE *stream, const bench_row_list *rows);

/* The rows of several results, each with its result's file. Free them as records. */
bench_row_list bench_rows_of(const result_list *results);

#endif
