/* The regions of single ranks, added up. */
#ifndef TOOLS_ANALYSIS_REGIONS_H
#define TOOLS_ANALYSIS_REGIONS_H

#include "opal/region/summary.h"
#include "tools/result/profile.h"

/* The part has exactly one rank. */
void regions_add(struct opal_region_summary *summary, const struct profile *part);

/* Frees the summary. */
void regions_store(struct opal_region_summary *summary, struct profile *whole);

#endif
