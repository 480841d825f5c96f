/* Adding up the profiles of single ranks: at MPI_Finalize, or later from a killed job's files. */
#ifndef TOOLS_ANALYSIS_MERGE_H
#define TOOLS_ANALYSIS_MERGE_H

#include "opal/region/summary.h"
#include "tools/analysis/places.h"

/* Starts zeroed, but for `whole`: an empty profile to fill. */
struct merge {
    struct profile *whole;
    struct index calls;
    struct index sites;
    struct opal_map blames; /* by site id and rank */
    struct places places;
    struct opal_region_summary regions;
};

/* The part has exactly one rank, and may be anything else that result_parse lets through. */
void merge_add(struct merge *merge, const struct profile *part);

/* Completes the profile, all but its finding, and frees the rest. */
void merge_finish(struct merge *merge);

#endif
