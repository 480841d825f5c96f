/* The lead thread is the one that started MPI. It stands for the rank in what is told of the time
 * outside MPI: its functions are sampled, and its regions are those of the instants. */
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

/* Makes the calling thread the lead, for good. */
void lead_begin(void);

/* Of a region that is open; negative for one that is not. */
static inline int64_t lead_start_of(const struct opal_region *region)
{
    return OPAL_LOAD(region->started_ns) - 1;
}

/* The id of the region that a past time fell in, or CAUSE_NONE, if none has ended since. */
uint32_t lead_region_at(const struct opal_region *innermost, int64_t started_ns, int64_t at_ns);

#endif
