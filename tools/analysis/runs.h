/* Comparing whole runs by their profiles: before with after, or one number of ranks with others. */
#ifndef TOOLS_ANALYSIS_RUNS_H
#define TOOLS_ANALYSIS_RUNS_H

#include "tools/analysis/changes.h"
#include "tools/analysis/comparison.h"

/* Both functions fill in all of a comparison but its findings, which are words. */

/* Both sets have the same number of ranks. */
void runs_compare(const profile_set sets[2], const struct comparison_rules *rules,
                  struct comparison *comparison);

/* Each set has more ranks than the one before. Under weak scaling the work grows with the ranks, so
 * that the ideal time stays the same. */
void runs_scale(const profile_set *sets, size_t count, bool is_weak, struct comparison *comparison);

/* The kind of time that has changed the most in one direction, and the code that has most of that.
 */
struct runs_cause {
    const struct comparison_change *total;  /* null if none has changed that way */
    const struct comparison_change *code;   /* may be null */
    const struct comparison_change *uneven; /* of waiting: the code that is waited for; or null */
};

/* `sign` is 1 for time lost, and -1 for time won. */
struct runs_cause runs_find_cause(const comparison_change_list *changes, double ideal, double sign);

/* "waiting, above all in MPI_Send at a.c:3, for uneven work in solve". The caller frees it. */
char *runs_cause_text(struct runs_cause cause);

#endif
