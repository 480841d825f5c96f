/* What `wtime compare` found. */
#ifndef TOOLS_RESULT_COMPARISON_H
#define TOOLS_RESULT_COMPARISON_H

#include "tools/result/record.h"

#define COMPARISON_SLOWER "slower"
#define COMPARISON_FASTER "faster"
#define COMPARISON_UNCLEAR "no clear difference"
#define COMPARISON_TOO_NOISY "cannot tell" /* only under a gate */

struct comparison_row {
    char *collective;
    double ranks;
    double bytes;
    double a_s;
    double b_s;
    double ratio;
    double ratio_low;
    double ratio_high;
    char *verdict; /* one of those above */
};

struct comparison {
    char *gate; /* with --fail-if-slower: passed, slower, cannot tell or could not run */
    LIST_OF(struct comparison_row) results;
};

extern const struct record comparison_record;
extern const struct record comparison_row_record;

#endif
