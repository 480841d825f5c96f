/* The step of a merge that takes in what a rank did when, and its samples. */
#ifndef TOOLS_ANALYSIS_MERGE_CODE_H
#define TOOLS_ANALYSIS_MERGE_CODE_H

#include "tools/analysis/merging.h"

/* `rank` has been moved from the part (one rank's profile) to the merged profile. Converts the ids
 * in its lists to those of the merged profile. */
void merge_code(struct merging *merging, struct profile_rank *rank);

#endif
