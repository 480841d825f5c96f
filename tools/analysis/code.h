/* The code behind a finding: where the slow ranks spend more time than the ranks that they hold up.
 * The difference is called extra time. It need not lie where the slow ranks spend the most time,
 * nor in what they are doing while the others wait. */
#ifndef TOOLS_ANALYSIS_CODE_H
#define TOOLS_ANALYSIS_CODE_H

#include "tools/analysis/finding.h"

/* The times are means per rank: own_s of the slow ranks, and others_s of the others. */
struct code_row {
    char *kind; /* "function", "state" or "stretch" */
    char *name;
    double extra_s;
    double own_s;
    double others_s;
};

/* A text is null if there is nothing to say. */
struct code {
    LIST_OF(struct code_row) rows; /* sorted by extra time, largest first */

    char *function;
    char *caller;      /* through which at least three quarters of the function's extra time came */
    const char *state; /* null for computing */
    double function_s; /* the extra time of the function, or else of the state */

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
