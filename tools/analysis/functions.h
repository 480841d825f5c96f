/* Sampled time outside MPI, by the function that it was spent in. */
#ifndef TOOLS_ANALYSIS_FUNCTIONS_H
#define TOOLS_ANALYSIS_FUNCTIONS_H

#include "tools/result/profile.h"

struct function_row {
    char *state;
    double time_s;
    double rank_max_s;
    double max_rank;
    char *function;
    double last_rank_s; /* of the rank that is being added */
    const struct profile_rank *last_rank;
};
typedef LIST_OF(struct function_row) function_row_list;

extern const struct record function_row_record;

/* Summed over the ranks, the longest first. Free the rows as records. */
function_row_list functions_of(const struct profile *profile);

/* A row without times for each function and state that the profile's stacks end in. */
struct functions {
    function_row_list rows;
    size_t *row_of_stack;
    size_t stacks;
};

struct functions functions_open(const struct profile *profile);
void functions_close(struct functions *functions);

/* By a stack's index. Null if there is no such stack. */
struct function_row *functions_find(const struct functions *functions, double stack);

#endif
