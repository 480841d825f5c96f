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

/* Starts sampling. Called by the watcher thread, while the lead thread waits for it.
 * sampler_keep_pace needs the perf descriptor, which may stay open only if the watcher has a
 * descriptor table of its own. */
void sampler_begin(bool may_keep_descriptor);

/* Called by the watcher. Lengthens the sampling period as the run goes on, because an interrupt can
 * cost 20 us in a virtual machine. */
void sampler_keep_pace(int64_t age_of_run_ns);

/* Call the first after the watcher has started, and the second after it has stopped. They have no
 * effect in any thread but the lead. */
void sampler_watch_ring(void);
void sampler_end(void);

/* Call in the child of a fork, which does not inherit the ring's mapping. */
void sampler_forget(void);

/* Why there are no samples, and how to get them; or null. */
const char *sampler_complaint(void);

/* The lead thread's ring. Any other thread gets a ring that stays empty. */
const struct sampler_ring *sampler_own_ring(void);

OPAL_INLINE bool sampler_has_news(const struct sampler_ring *ring)
{
    return OPAL_UNLIKELY(OPAL_LOAD(ring->head) != OPAL_LOAD(ring->tail));
}

/* Empty the ring, and pass the samples that were taken outside MPI to stacks.h. If
 * sampler_has_news, the lead thread must call one of these before it leaves a call or a region. Any
 * thread may call sampler_drain. */
void sampler_drain(void);
void sampler_drain_leaving(const struct opal_region *region, int64_t started_ns);

#endif
