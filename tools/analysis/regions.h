/* The regions of single ranks, added up. */
#ifndef TOOLS_ANALYSIS_REGIONS_H
#define TOOLS_ANALYSIS_REGIONS_H

#include "opal/region/summary.h"
#include "tools/base/index.h"
#include "tools/result/profile.h"

/* The part has exactly one rank. */
void regions_add(struct opal_region_summary *summary, const struct profile *part);

/* Frees the summary. */
void regions_store(struct opal_region_summary *summary, struct profile *whole);

/* A region's id in a merged profile follows from its path, and `paths` keeps those that have been
 * given. Fills `ids` with them, by the regions' present ids; or, if that is null, replaces those.
 */
void regions_give_ids(struct index *paths, const struct profile *profile, struct opal_map *ids);

#endif
