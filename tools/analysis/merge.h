/* Adding up the profiles of single ranks: at MPI_Finalize, or later from a killed job's files. */
#ifndef TOOLS_ANALYSIS_MERGE_H
#define TOOLS_ANALYSIS_MERGE_H

#include "opal/region/summary.h"
#include "tools/analysis/phases.h"
#include "tools/analysis/places.h"
#include "tools/analysis/unfinished.h"

/* Starts zeroed, but for `whole`: an empty profile to fill. */
struct merge {
    struct profile *whole;
    struct index calls;
    struct index sites;
    struct opal_map blames; /* by site id and rank */
    struct places places;
    struct opal_region_summary regions;
    struct phases phases;
    profile_list unfinished; /* parts whose waiting needs the others' snapshots */
};

/* The part has exactly one rank, and may be anything else that result_parse lets through. It may be
 * left empty. */
void merge_add(struct merge *merge, struct profile *part);

/* Completes the profile, all but its finding, and frees the rest. False if waiting is not analysed
 * because some snapshots are damaged. */
bool merge_finish(struct merge *merge);

#endif
