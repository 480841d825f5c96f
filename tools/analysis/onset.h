/* When in the run the waiting of a finding begins and ends. */
#ifndef TOOLS_ANALYSIS_ONSET_H
#define TOOLS_ANALYSIS_ONSET_H

#include "tools/analysis/finding.h"

struct onset {
    bool is_known;   /* the finding is of waiting, and the ranks have a history */
    bool stands_out; /* one part of the run has far more of it than the rest */
    double from_s;   /* that part */
    double to_s;
    double share; /* of the ranks' time there */
    double share_elsewhere;
};

/* Where the finding blames ranks, only the waiting for those counts. */
struct onset onset_of(const struct profile *profile, const struct finding *finding);

#endif
