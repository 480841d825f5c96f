/* Where the rows of `wtime bench` go. Only rank 0 calls these. */
#ifndef MPI_BENCH_OUTPUT_H
#define MPI_BENCH_OUTPUT_H

#include "mpi/bench/settings.h"
#include "tools/result/result.h"

struct bench_output {
    const struct bench_settings *settings;
    struct result result;
    bool shows_rows;            /* on standard output, as they are finished */
    char partial[PATH_MAX + 8]; /* where the rows so far are kept; empty for nowhere */
    double saving_s;
};

/* These two return a command status; the second is given that of the run. */
int bench_output_begin(struct bench_output *output, const struct bench_settings *settings);
int bench_output_end(struct bench_output *output, int status);

void bench_output_last_row(struct bench_output *output);

/* Saves the rows so far, in case the job is killed outright. add_drafts appends the unfinished
 * rows, which are removed again afterwards. Does nothing while saving has taken more than 2% of the
 * run. */
void bench_output_save(struct bench_output *output,
                       void (*add_drafts)(void *context, bench_row_list *rows), void *context);

#endif
