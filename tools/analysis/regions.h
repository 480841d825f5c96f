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

/* Gives regions their ids in the merged profile. Equal paths get equal ids, and `paths` holds those
 * given so far. Stores in `ids` a map from the regions' present ids to the new ones or, if `ids` is
 * null, overwrites the regions' ids. */
void regions_give_ids(struct index *paths, const struct profile *profile, struct opal_map *ids);

#endif
