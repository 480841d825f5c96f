/* The step of a merge that adds a rank's calls, sites and callers. */
#ifndef TOOLS_ANALYSIS_MERGE_SITES_H
#define TOOLS_ANALYSIS_MERGE_SITES_H

#include "tools/analysis/merging.h"

void merge_sites(struct merging *merging);

/* Puts the costliest first. */
void merge_sort_sites(struct profile *profile);

#endif
