/* How the shares of time (shares.h) change over the run, added up over the ranks. A phase is one of
 * CAUSE_PHASES equal parts of the run. */
#ifndef TOOLS_ANALYSIS_PHASES_H
#define TOOLS_ANALYSIS_PHASES_H

#include "mpi/cause/analysis.h"
#include "tools/result/profile.h"

/* Starts zeroed. */
struct phases {
    double length_s;
    struct phase_sums {
        double counted;
        double in_mpi;
        double waiting;
        double undecided;
        double most_caused_s;
        double rank;
    } sums[CAUSE_PHASES];
};

/* Adds the rank's list of phases to the sums, and frees that list. */
void phases_add(struct phases *phases, struct profile_rank *rank);

void phases_store(const struct phases *phases, struct profile *whole);

#endif
