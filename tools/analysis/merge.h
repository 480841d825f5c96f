/* Adding up the profiles of single ranks: at MPI_Finalize, or later from a killed job's files. */
#ifndef TOOLS_ANALYSIS_MERGE_H
#define TOOLS_ANALYSIS_MERGE_H

#include "tools/analysis/merging.h"

/* The part has exactly one rank, and may be anything else that result_parse lets through. It may be
 * left empty. */
void merge_add(struct merge *merge, struct profile *part);

/* Completes the profile, all but its finding, and frees the rest. False if waiting is not analysed
 * because some snapshots are damaged. */
bool merge_finish(struct merge *merge);

#endif
