/* A profile of a part of the run, from the ranks' histories. All its times are then sampled, and
 * counts and bytes are unknown. */
#ifndef TOOLS_ANALYSIS_WINDOW_H
#define TOOLS_ANALYSIS_WINDOW_H

#include "tools/result/problem.h"
#include "tools/result/profile.h"

struct window {
    double from_s;
    double to_s;        /* may be infinite */
    const char *region; /* a name, or a path such as "step/force"; null for any */
};

/* Changes the profile into that of the window. If it cannot, the profile is only fit to be freed.
 */
bool window_apply(struct profile *profile, struct window window, struct problem *problem);

#endif
