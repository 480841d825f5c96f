/* The one thing that a profile leads with, as data. tools/report/headline.h puts it in words. */
#ifndef TOOLS_ANALYSIS_FINDING_H
#define TOOLS_ANALYSIS_FINDING_H

#include "tools/result/profile.h"

enum finding_kind {
    FINDING_EARLY_END,      /* `rank` shows why the job did not finish */
    FINDING_LATE_RANK,      /* `rank` kept the others waiting */
    FINDING_SHARED_WAITING, /* there is waiting, but no one rank is to blame */
    FINDING_UNEVEN_WORK,    /* `rank` computes for `excess` longer than the mean */
    FINDING_NOT_ANALYSED,
    FINDING_NO_WAITING,
};

/* It points into the profile. */
struct finding {
    enum finding_kind kind;
    const struct profile_rank *rank;
    double excess;
    const char *call; /* where most of the waiting is, or else most of the time; or null */
    const struct profile_place *place; /* null if only the call is known */
    bool is_nearly_all_there;
};

struct finding finding_of(const struct profile *profile);

#endif
