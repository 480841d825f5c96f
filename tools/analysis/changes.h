/* What differs between two sets of profiles: site by site, region by region and function by
 * function. */
#ifndef TOOLS_ANALYSIS_CHANGES_H
#define TOOLS_ANALYSIS_CHANGES_H

#include "tools/result/result.h"

/* The launches of one configuration. They have the same number of ranks, and there is at least one.
 */
typedef LIST_OF(const struct result *) profile_set;

/* `ideal` is what B's times would be, over A's, if nothing but the number of ranks had changed. */
void changes_add(comparison_change_list *changes, const profile_set *a, const profile_set *b,
                 double ideal);

/* Whether the profile divides its time in MPI as today's do. */
static inline bool changes_know_waiting(const struct profile *profile)
{
    return profile->waits_analysed == FLAG_YES && profile_covers_all_waiting(profile);
}

#endif
