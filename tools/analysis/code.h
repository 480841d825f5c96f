/* The code behind a finding: what the slow ranks do for longer than those that they hold up. That
 * need be neither what they do most, nor what they are doing while the others wait. */
#ifndef TOOLS_ANALYSIS_CODE_H
#define TOOLS_ANALYSIS_CODE_H

#include "tools/analysis/finding.h"

/* The times are those of one rank: the mean of the slow ones, and of the others. */
struct code_row {
    char *kind; /* "function", "state" or "stretch" */
    char *name;
    double extra_s;
    double own_s;
    double others_s;
};

/* A text is null if there is nothing to say. */
struct code {
    LIST_OF(struct code_row) rows; /* the most extra first */

    char *function;
    char *caller;      /* that nearly all its extra time came through */
    const char *state; /* null for computing */
    double function_s; /* of the function, or else of the state */

    char *before; /* the two calls that the most extra time lies between */
    char *after;
    char *region;
    double stretch_s;
};

extern const struct record code_row_record;

struct code code_of(const struct profile *profile, const struct finding *finding);
void code_free(struct code *code);

/* "between A and B". The caller frees it. */
char *code_between_text(const char *before, const char *after);

#endif
