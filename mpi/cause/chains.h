/* The step of the analysis that follows waiting to the rank that caused it. */
#ifndef MPI_CAUSE_CHAINS_H
#define MPI_CAUSE_CHAINS_H

#include "mpi/cause/work.h"

/* One thread that was waiting at one instant. */
struct cause_waiter {
    int32_t to;
    uint32_t instant;
    int32_t rank;
    uint32_t thread;
    int32_t awaited_rank; /* directly; once the chains are followed, at the end of its chain */
    uint32_t awaited_thread;
    uint32_t site;
    uint32_t progress;
    int64_t weight_ns; /* the waiting that this sample stands for */
};
typedef CAUSE_LIST_OF(struct cause_waiter) cause_waiter_list;

/* Takes the waiters of the ranks that this process holds, each with `to` set to the owner of its
 * instant (cause_owner_of). Fills in the waiting that each rank caused, and the ranks at the ends
 * of its own chains of waiting. The list's contents are overwritten. */
void cause_follow_chains(struct cause_work *work, cause_waiter_list *waiters);

void cause_add_share(struct cause_work *work, struct opal_map *shares, uint32_t site, int rank,
                     int64_t wait_ns);

static inline size_t cause_phase_of(const struct cause_work *work, size_t instant)
{
    return instant * CAUSE_PHASES / work->instants;
}

#endif
