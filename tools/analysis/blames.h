/* Adds up blames. A blame is the waiting that one rank caused at one call site. */
#ifndef TOOLS_ANALYSIS_BLAMES_H
#define TOOLS_ANALYSIS_BLAMES_H

#include "tools/analysis/lookup.h"

/* Starts zeroed. */
struct blames {
    struct opal_map by_site;   /* keyed by site and rank */
    struct opal_map by_caller; /* keyed by caller and rank */
};

/* `at` is the id of the site, or of one of its callers. */
void blames_add(struct blames *blames, double site, double at, double rank, double wait_s);

/* Stores in the profile the largest blames overall and each rank's largest, and frees the maps. */
void blames_store(struct blames *blames, struct profile *profile);

#endif
