/* The time of the slow ranks beside that of the others, by stack and by stretch. */
#ifndef TOOLS_ANALYSIS_EXCESS_H
#define TOOLS_ANALYSIS_EXCESS_H

#include "tools/analysis/finding.h"
#include "tools/base/map.h"

/* Of one rank on each side. */
struct excess {
    double own_s;
    double others_s;
};

static inline double extra_of(struct excess excess)
{
    return excess.own_s - excess.others_s;
}

static inline void excess_add(struct excess *sum, struct excess more)
{
    sum->own_s += more.own_s;
    sum->others_s += more.others_s;
}

struct excess_stretch {
    double before; /* the ids of two sites and a region */
    double after;
    double region;
    struct excess excess;
};

struct excesses {
    struct excess *by_stack; /* one for each of the profile's */
    struct opal_map stretches;
};

/* Both are empty if the finding blames nobody. */
struct excesses excesses_of(const struct profile *profile, const struct finding *finding);
void excesses_free(struct excesses *excesses);

#endif
