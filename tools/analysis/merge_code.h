/* The step of a merge that takes in what a rank did when, and its samples. */
#ifndef TOOLS_ANALYSIS_MERGE_CODE_H
#define TOOLS_ANALYSIS_MERGE_CODE_H

#include "tools/analysis/merging.h"

/* The rank has been moved out of the part. Its lists are put in terms of the whole. */
void merge_code(struct merging *merging, struct profile_rank *rank);

#endif
