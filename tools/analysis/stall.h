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
    STALL_NEVER_CAME, /* `rank` waits for `other`, which is already finalising MPI */
    STALL_CYCLE,      /* `rank` waits for a rank that, in the end, waits for it */
    STALL_NO_SENDER,  /* `rank` waits for any rank, and all are waiting too */
};

/* One rank's part in a collective. */
struct stall_side {
    const struct profile_rank *rank;
    const char *call;
    double root;
    size_t ranks; /* how many ranks made the same call */
};

/* It points into the profile. */
struct stall {
    enum stall_kind kind;
    const struct profile_rank *rank;
    const struct profile_await *await; /* of that rank; may be null if it is held up */
    double other;                      /* a rank's number; NaN if no single rank can be named */
    size_t ranks;                      /* that are stuck, or held up */
    double longest_s;                  /* the longest time for which a rank has been held up */
    size_t cycle_length;
    bool is_polling; /* a rank that is stuck polls, and so might give up */
    /* A stuck rank allows concurrent MPI calls, so a thread not seen so far might free it. */
    bool allows_threads;
    struct stall_side sides[2]; /* of a mismatch; the side with fewer ranks first */
};

struct stall stall_of(const struct profile *profile);

/* A hash of where a rank is in the program. Ranks at the same place have equal hashes. */
uint64_t stall_place_of(const struct profile_rank *rank);

/* Adds the time of each call in progress to its site. It counts as waiting for as long as a partner
 * is known to have been missing, and otherwise as undecided. */
void stall_book_calls_in_progress(struct profile *profile);

#endif
