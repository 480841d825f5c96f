/* Addresses as people read them. Each is resolved once, however many ranks have it. */
#ifndef TOOLS_ANALYSIS_PLACES_H
#define TOOLS_ANALYSIS_PLACES_H

#include "tools/base/map.h"
#include "tools/result/profile.h"
#include "tools/site/resolve.h"

/* Starts zeroed. */
struct places {
    struct opal_map programs; /* by what tells one from another: its build ID, or path and time */
    struct opal_map found;    /* by program and address */
    struct site_resolver resolver;
};

/* Takes note of the frame's file. Ranks may have copies of one program, of which only some can be
 * read from here. */
struct places_program *places_offer(struct places *places, const struct profile_frame *frame);

/* At least one place, and then those that it was inlined into. What the system's headers have
 * inlined into the user's code is left out. The list lasts as long as `places`. */
const profile_place_list *places_in(struct places *places, struct places_program *program,
                                    double address);
const profile_place_list *places_find(struct places *places, const struct profile_frame *frame);

/* The same for the start of a function: just that one, without its line. */
const profile_place_list *places_of_function(struct places *places, struct places_program *program,
                                             double address);

void places_free(struct places *places);

#endif
