/* Adding up who caused waiting where. */
#ifndef TOOLS_ANALYSIS_BLAMES_H
#define TOOLS_ANALYSIS_BLAMES_H

#include "tools/analysis/lookup.h"

/* Starts zeroed. */
struct blames {
    struct opal_map by_site;   /* and rank */
    struct opal_map by_caller; /* likewise */
};

/* `at` is the id of the site, or of one of its callers. */
void blames_add(struct blames *blames, double site, double at, double rank, double wait_s);

/* Stores the longest, and each rank's longest, and frees the rest. */
void blames_store(struct blames *blames, struct profile *profile);

#endif
