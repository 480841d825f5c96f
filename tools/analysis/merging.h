/* What the steps of a merge share. A merge adds parts, each the profile of one rank, to the
 * whole. */
#ifndef TOOLS_ANALYSIS_MERGING_H
#define TOOLS_ANALYSIS_MERGING_H

#include "opal/region/summary.h"
#include "tools/analysis/blames.h"
#include "tools/analysis/pairs.h"
#include "tools/analysis/phases.h"
#include "tools/analysis/places.h"
#include "tools/analysis/unfinished.h"
#include "tools/base/index.h"

/* Starts zeroed, but for `whole`: an empty profile to fill. */
struct merge {
    struct profile *whole;
    struct index calls;
    struct index sites;
    struct index callers;
    struct index stacks;
    struct index region_ids;
    struct opal_map states;
    struct blames blames;
    struct places places;
    struct opal_region_summary regions;
    struct phases phases;
    profile_list unfinished; /* parts whose waiting needs the others' snapshots */
};

/* The state for merging one part. The maps lead from the part's ids to those of the whole. */
struct merging {
    struct merge *merge;
    const struct profile *part;
    struct opal_map sites;
    struct opal_map regions;
    struct opal_map programs; /* of pointers, by the ids of its modules */
    struct pairs waited;
};

/* Null if the part has no such module. */
static inline struct places_program *merging_program(const struct merging *merging, double id)
{
    struct places_program *const *program = opal_map_find(&merging->programs, 0, map_key(id));
    return program != nullptr ? *program : nullptr;
}

#endif
