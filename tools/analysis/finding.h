/* The one thing that a profile leads with, as data. tools/report/headline.h puts it in words. */
#ifndef TOOLS_ANALYSIS_FINDING_H
#define TOOLS_ANALYSIS_FINDING_H

#include "tools/analysis/stall.h"

enum finding_kind {
    FINDING_EARLY_END,  /* `rank` shows why the job did not finish */
    FINDING_UNFINISHED, /* none does: it was ended from outside, or is still running */
    FINDING_STUCK,
    FINDING_HELD_UP,
    FINDING_NOT_ANALYSED,
    FINDING_UNDECIDED,
    FINDING_SLOW_RANK,
    FINDING_SERIAL_PHASE, /* `rank` works alone */
    FINDING_SLOW_GROUP,
    FINDING_SLOW_HOSTS,
    FINDING_CHANGING_RANK,
    FINDING_TAKING_TURNS,
    FINDING_TOO_FEW_CORES,
    FINDING_COMMUNICATION,
    FINDING_BALANCED,
    FINDING_UNEVEN_WORK, /* of a part of the run; or as the next three */
    /* Only of profiles whose waiting is that in collectives: */
    FINDING_LATE_RANK,
    FINDING_SHARED_WAITING,
    FINDING_NO_WAITING,
    FINDING_KINDS,
};

/* As in a file. */
extern const char *const finding_names[FINDING_KINDS];

/* It points into the profile. */
struct finding {
    enum finding_kind kind;
    const struct profile_rank *rank;        /* of several, the one that caused the most */
    const struct profile_rank *absent_rank; /* that communication seems to be held up by; or null */
    double least_outside_s;                 /* of a group: its ranks are those with this much */
    double caused_s;       /* the waiting that is blamed, summed over the ranks that waited */
    double cost;           /* that as a share of the run */
    double gain_s;         /* by which the run would be shorter if the work were even */
    double starved;        /* share of the time without a core; 0 unless that matters */
    bool is_starved_alone; /* that is of `rank`, not of all */
    double excess;         /* of FINDING_UNEVEN_WORK: over the mean */
    const char *call;      /* where most of the waiting is, or else most of the time; or null */
    const struct profile_place *place; /* null if only the call is known */
    const char *called_from;           /* null unless the place says too little */
    /* Only if caused_s is not 0, and just as the tables have them: */
    double waited_s; /* all waiting for the blamed ranks, also while those are in MPI */
    double there_s;  /* the part of it that is in `call`; unknown for a group of ranks */
    struct stall stall;
};

struct finding finding_of(const struct profile *profile);

static inline bool finding_is_of_the_end(const struct finding *finding)
{
    return finding->kind <= FINDING_HELD_UP;
}

/* The same, as if the job had finished. */
struct finding finding_of_waiting(const struct profile *profile);

bool finding_blames(const struct finding *finding, const struct profile_rank *rank);

#endif
