/* What the kinds of finding have in common. */
#ifndef TOOLS_ANALYSIS_LOCATE_H
#define TOOLS_ANALYSIS_LOCATE_H

#include "tools/analysis/finding.h"

/* Less waiting than this share of the run, or than this long in all, is noise. */
static constexpr double FINDING_NOTABLE_SHARE = 0.03;
static constexpr double FINDING_NOTABLE_S = 0.005;

/* Null if no rank has any. */
const struct profile_rank *rank_with_most(const struct profile *profile,
                                          double (*amount)(const struct profile_rank *));
double rank_outside_s(const struct profile_rank *rank);

/* Each fills in the finding's call and place: the site with most of something, or where the others
 * waited longest for the finding's rank. */
void locate_largest(const struct profile *profile, double (*amount)(const struct profile_figures *),
                    struct finding *finding);
void locate_blame(const struct profile *profile, struct finding *finding);

double figures_time_s(const struct profile_figures *figures);
double figures_wait_s(const struct profile_figures *figures);

#endif
