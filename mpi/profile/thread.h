/* Each collector's state for one thread. It outlives the thread, and passes to a later one. */
#ifndef MPI_PROFILE_THREAD_H
#define MPI_PROFILE_THREAD_H

#include "mpi/profile/peers.h"
#include "mpi/profile/persistent.h"
#include "mpi/profile/sites.h"
#include "opal/region/tree.h"

struct profile_thread {
    struct opal_pooled pooled;
    struct profile_sites sites;
    struct opal_region_thread *regions;
    struct profile_site *_Atomic inside; /* the call in progress */
    _Atomic int64_t inside_since_ns;
    struct profile_peers peers;
    _Atomic int64_t timer_calls;
    struct profile_starting starting;
};

extern OPAL_HIDDEN opal_pool profile_threads;

/* Null until the thread first makes a wrapped call. */
extern OPAL_HIDDEN OPAL_THREAD_LOCAL struct profile_thread *profile_own_thread;

/* Sets profile_own_thread if it is not set, and returns it. Null without memory. */
struct profile_thread *profile_take_thread(void);

#define EACH_THREAD(thread)                                                                        \
    for (const struct profile_thread *thread = (const void *)atomic_load(&profile_threads);        \
         thread != NULL; thread = (const void *)thread->pooled.next)

#endif
