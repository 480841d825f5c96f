/* Addresses as people read them. Each is resolved once, however many ranks have it. */
#ifndef TOOLS_ANALYSIS_PLACES_H
#define TOOLS_ANALYSIS_PLACES_H

#include "tools/base/index.h"
#include "tools/result/profile.h"
#include "tools/site/resolve.h"

/* Starts zeroed. */
struct places {
    struct index frames;
    profile_place_list found; /* by the frame's id */
    struct site_resolver resolver;
};

/* It lasts until the next call. */
const struct profile_place *places_find(struct places *places, const struct profile_frame *frame);

void places_free(struct places *places);

#endif
