/* Adds time to a merged profile's figures after the merge: to a caller, its site and that site's
 * call. */
#ifndef TOOLS_ANALYSIS_BOOKING_H
#define TOOLS_ANALYSIS_BOOKING_H

#include "tools/analysis/lookup.h"
#include "tools/base/index.h"

struct booking {
    double time_s;
    double wait_s;
    double undecided_s;
};

/* An index from a call's name to its position in profile->calls. The caller frees it. */
struct index booking_index_calls(const struct profile *profile);

/* `id` is a site's or a caller's. False if there is none. */
bool booking_add(const struct lookup *lookup, const struct index *calls, double id,
                 struct booking booking);

#endif
