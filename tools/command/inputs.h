/* Reading the files that `wtime report` is given. These functions return a command status. */
#ifndef TOOLS_COMMAND_INPUTS_H
#define TOOLS_COMMAND_INPUTS_H

#include "tools/analysis/merge.h"
#include "tools/result/result.h"

/* The files of one job's ranks are merged as they are read. */
struct inputs {
    result_list benches; /* shown together */
    result_list others;  /* shown one after another */
    const char *output;  /* which must be none of them; may be null */
    struct result job;
    struct merge merge;
    struct opal_map ranks_seen;
};

/* The struct must stay where it is. */
void inputs_begin(struct inputs *inputs, const char *output);

/* For the name of a profile that has not been written yet, or not by the latest run, the files of
 * that run's ranks are read. */
int inputs_add(struct inputs *inputs, const char *path);

/* Puts the merged job among the others. */
void inputs_end(struct inputs *inputs, int status);

void inputs_free(struct inputs *inputs);

#endif
