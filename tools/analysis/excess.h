/* Compares the time of the slow ranks with that of the others, for each sampled stack and each
 * stretch (the time outside MPI between two call sites, in one region). */
#ifndef TOOLS_ANALYSIS_EXCESS_H
#define TOOLS_ANALYSIS_EXCESS_H

#include "tools/analysis/finding.h"
#include "tools/base/map.h"

/* Mean times per rank: of the slow ranks, and of the others. */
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
    struct excess *by_stack; /* parallel to the profile's `stacks` */
    struct opal_map stretches;
};

/* Both members of the result are empty if the finding blames no rank. */
struct excesses excesses_of(const struct profile *profile, const struct finding *finding);
void excesses_free(struct excesses *excesses);

#endif
