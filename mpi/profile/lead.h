/* The lead thread is the one that started MPI. It represents the rank in reports of time outside
 * MPI: its stacks are sampled, and the region recorded at each instant is the one that it was
 * in. */
#ifndef MPI_PROFILE_LEAD_H
#define MPI_PROFILE_LEAD_H

#include <sys/types.h>

#include "mpi/cause/log.h"
#include "opal/region/tree.h"

struct profile_thread;

struct lead {
    pid_t id;
    const struct opal_region_thread *regions;    /* null without memory */
    const struct profile_thread *_Atomic thread; /* null until it has made a wrapped call */
};

extern OPAL_HIDDEN struct lead profile_lead;
extern OPAL_HIDDEN OPAL_THREAD_LOCAL bool lead_is_this_thread;

/* Makes the calling thread the lead thread, permanently. */
void lead_begin(void);

/* When an open region was entered; negative if the region is not open. */
static inline int64_t lead_start_of(const struct opal_region *region)
{
    return OPAL_LOAD(region->started_ns) - 1;
}

/* The id of the region that the lead thread was in at the past time at_ns, or CAUSE_NONE.
 * `innermost` is its current region, entered at started_ns. The result is right only if no region
 * has ended since at_ns. */
uint32_t lead_region_at(const struct opal_region *innermost, int64_t started_ns, int64_t at_ns);

#endif
