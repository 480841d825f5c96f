/* Why a job that has not finished stands still, as data. tools/report/stall_text.h puts it in
 * words. */
#ifndef TOOLS_ANALYSIS_STALL_H
#define TOOLS_ANALYSIS_STALL_H

#include "tools/analysis/partners.h"

enum stall_kind {
    STALL_NONE,
    STALL_HELD_UP, /* `rank` has waited unusually long for `other`, which may yet come */
    /* The job cannot go on: */
    STALL_MISMATCH,   /* `rank` and `other` have made different calls as one collective */
    STALL_NEVER_CAME, /* `rank` waits for `other`, which has gone on to its end */
    STALL_CYCLE,      /* `rank` waits for a rank that, in the end, waits for it */
    STALL_NO_SENDER,  /* `rank` waits for any rank, and all are waiting too */
};

/* One rank's part in a collective. */
struct stall_side {
    const struct profile_rank *rank;
    const char *call;
    double root;
    size_t ranks; /* that do the same */
};

/* It points into the profile. */
struct stall {
    enum stall_kind kind;
    const struct profile_rank *rank;
    const struct profile_await *await; /* of that rank; may be null if it is held up */
    double other;                      /* unknown if no one rank can be named */
    size_t ranks;                      /* that are stuck, or held up */
    double longest_s;                  /* for which any is held up */
    size_t cycle_length;
    bool is_polling;            /* a rank that is stuck polls, and so might give up */
    bool allows_threads;        /* in one, a thread that has made no call so far might yet */
    struct stall_side sides[2]; /* of a mismatch; the fewer first */
};

struct stall stall_of(const struct profile *profile);

/* Ranks are at the same place if these are equal. */
uint64_t stall_place_of(const struct profile_rank *rank);

/* Adds the calls that ranks are in to their sites, as waiting for as long as a partner is known to
 * have been missing. */
void stall_book_calls_in_progress(struct profile *profile);

#endif
