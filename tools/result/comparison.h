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

/* The mean of the profiles of one side, or of one number of ranks. Times are those of one rank. */
struct comparison_run {
    char *run;  /* "A" for the first and "B" for the last */
    char *file; /* the first of its profiles, as are the next three */
    char *label;
    char *command;
    char *finding;
    char *caveat; /* why its time may not compare; null if nothing is known against it */
    double launches;
    double ranks;
    double run_s;
    double outside_s;
    double mpi_s;
    double communicating_s;
    double wait_s;
    double undecided_s;
    double parallel_efficiency;
    double load_balance;
    double communication_efficiency;
    double gain_s; /* that balancing would win, if the finding is of uneven work */
    /* Only in a study of scaling, against the first run: */
    double speedup;
    double ideal_speedup;
    double scaling_efficiency;
    double lost_s;
    char *lost_in;
};

#define COMPARISON_TOTAL "total"
#define COMPARISON_SITE "site"
#define COMPARISON_REGION "region"
#define COMPARISON_FUNCTION "function"

/* One thing's time in A and in B, as the mean of a rank. */
struct comparison_change {
    char *kind;      /* one of those above */
    double change_s; /* B's time less A's; in a study of scaling, less what would be ideal */
    double a_s;
    double b_s;
    double a_wait_s;
    double b_wait_s;
    double most_change_s; /* likewise, on the rank that has the most */
    double a_most_s;
    double b_most_s;
    double a_count;
    double b_count;
    char *name;
    char *was; /* where a site was in A, if it has moved */
};
typedef LIST_OF(struct comparison_change) comparison_change_list;

struct comparison {
    char *gate; /* with --fail-if-slower: passed, slower, cannot tell or could not run */
    LIST_OF(struct comparison_row) results; /* of profiles: one row for the run time, or none */
    /* Only of profiles: */
    char *finding;
    char *scaling; /* "strong" or "weak", if their numbers of ranks differ */
    LIST_OF(struct comparison_run) runs;
    comparison_change_list changes; /* kind by kind, the largest first */
};

extern const struct record comparison_record;
extern const struct record comparison_row_record;
extern const struct record comparison_run_record;
extern const struct record comparison_change_record;

#endif
