/* The end of the run: waiting for the last rank, and finding out who waited for whom. */
#ifndef MPI_PROFILE_WAITS_H
#define MPI_PROFILE_WAITS_H

#include "mpi/cause/analysis.h"

struct profile_waits {
    struct cause_rank rank;
    size_t region_count;
    /* The largest of the findings' shares: by site, and by the rank directly waited for. */
    CAUSE_LIST_OF(struct cause_share) by_cause;
    CAUSE_LIST_OF(struct cause_share) by_partner;
};

/* Null unless the run has been analysed up to now. */
extern OPAL_HIDDEN struct profile_waits *_Atomic profile_waits;

void profile_waits_begin(void);

/* Collective, if the ranks have joined. It is recorded as a call from `caller`, which may be null.
 */
void profile_wait_for_all(const void *caller);

/* Collective, after that. */
void profile_analyse_waits(void);

void profile_forget_waits(void);

#endif
