/* A merged profile's sites, regions and ranks, by their ids and numbers. */
#ifndef TOOLS_ANALYSIS_LOOKUP_H
#define TOOLS_ANALYSIS_LOOKUP_H

#include "tools/base/map.h"
#include "tools/result/profile.h"

/* It points into the profile. */
struct lookup {
    const struct profile *profile;
    struct opal_map sites; /* and callers */
    struct opal_map regions;
    struct opal_map ranks;
};

struct lookup lookup_open(const struct profile *profile);
void lookup_close(struct lookup *lookup);

/* Each returns null if there is none. */
struct profile_site *lookup_site(const struct lookup *lookup, double id);
struct profile_site *lookup_whole_site(const struct lookup *lookup,
                                       double id); /* of a caller too */
const struct profile_region *lookup_region(const struct lookup *lookup, double id);
const struct profile_region *lookup_parent(const struct lookup *lookup,
                                           const struct profile_region *region);
struct profile_rank *lookup_rank(const struct lookup *lookup, double rank);

/* The caller frees these. */
char *lookup_region_path(const struct lookup *lookup, const struct profile_region *region);

/* "MPI_Send at a.c:3 (via main at b.c:9)"; `otherwise` if the site is unknown. */
char *lookup_site_text(const struct lookup *lookup, double id, const char *otherwise);

/* The part of that after the call's name, with the function where there is no line. */
char *lookup_where_text(const struct profile_place *place, const char *called_from);

#endif
