/* Samples of the lead thread while it runs. The kernel copies its registers and the top of its
 * stack to a ring, and sends no signal, so none of the program's system calls is interrupted. */
#ifndef MPI_PROFILE_SAMPLER_H
#define MPI_PROFILE_SAMPLER_H

#include "opal/base/relaxed.h"
#include "opal/region/tree.h"

/* How far the kernel has written, and how far that has been read. */
struct sampler_ring {
    _Atomic uint64_t head;
    _Atomic uint64_t tail;
};

/* For the watcher, while the lead thread waits for it. Only with descriptors of its own can it keep
 * the one that it takes to slow the sampling down. */
void sampler_begin(bool may_keep_descriptor);

/* For the watcher too. An interrupt can cost 20 us in a virtual machine, so they grow rarer. */
void sampler_keep_pace(int64_t age_of_run_ns);

/* Once the watcher has started, and once it has stopped. They do nothing in any thread but the
 * lead. */
void sampler_watch_ring(void);
void sampler_end(void);

/* In the child of a fork, which is not given the ring. */
void sampler_forget(void);

/* Why there are no samples, and how to get them; or null. */
const char *sampler_complaint(void);

/* For any thread but the lead, one that stays empty. */
const struct sampler_ring *sampler_own_ring(void);

OPAL_INLINE bool sampler_has_news(const struct sampler_ring *ring)
{
    return OPAL_UNLIKELY(OPAL_LOAD(ring->head) != OPAL_LOAD(ring->tail));
}

/* Hands the samples that were taken outside MPI to stacks.h. The lead thread must call one of these
 * before it leaves a call or a region, if there is news; any thread may call the first. */
void sampler_drain(void);
void sampler_drain_leaving(const struct opal_region *region, int64_t started_ns);

#endif
