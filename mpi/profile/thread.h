/* Each collector's state for one thread. It outlives the thread, and passes to a later one. */
#ifndef MPI_PROFILE_THREAD_H
#define MPI_PROFILE_THREAD_H

#include "mpi/cause/log.h"
#include "mpi/profile/paths.h"
#include "mpi/profile/peers.h"
#include "mpi/profile/sites.h"
#include "opal/region/tree.h"

struct sampler_ring;

struct profile_thread {
    struct opal_pooled pooled;
    struct profile_sites sites;
    struct opal_region_thread *regions;
    struct profile_path *_Atomic inside; /* the call in progress */
    struct profile_path *_Atomic last;   /* the one before; may be null */
    _Atomic int64_t inside_since_ns;
    _Atomic int64_t progress_ns; /* when its last call ended, but for polls that found nothing */
    const struct sampler_ring *ring;
    struct profile_paths paths;
    struct profile_peers peers;
    _Atomic int64_t timer_calls;
    uint32_t index; /* among the threads that can be in MPI at once */
    int64_t first_call_ns;
    int64_t polled_ns; /* when its last call ended, if that was a poll */

    int64_t next_instant_ns;
    bool has_open_stays;
    /* Of the call in progress. The first two are filled in only if a snapshot may want them. */
    bool has_unknown_needs;
    cause_need_list needs;
    CAUSE_LIST_OF(uint64_t) requests; /* their handles before the call */
    struct cause_list statuses;       /* in place of ignored ones */
};

extern OPAL_HIDDEN opal_pool profile_threads;

/* Null until the thread first makes a wrapped call. */
extern OPAL_HIDDEN OPAL_THREAD_LOCAL struct profile_thread *profile_own_thread;

/* Sets profile_own_thread if it is not set, and returns it. Null without memory. */
struct profile_thread *profile_take_thread(void);

OPAL_INLINE void profile_add_time(const struct profile_thread *thread, struct profile_site *site,
                                  int64_t elapsed_ns)
{
    profile_site_add_time(site, elapsed_ns);
    OPAL_ADD(thread->regions->current->self_mpi_ns, elapsed_ns);
}

/* How many threads can be in MPI at once, of those that have been in it. */
uint32_t profile_thread_count(void);

/* These are of all threads, and safe in signal handlers. */
int64_t profile_last_progress_ns(void);      /* or the start of the run */
int64_t profile_longest_call_since_ns(void); /* INT64_MAX if no call is in progress */

#define EACH_THREAD(thread)                                                                        \
    for (const struct profile_thread *thread = (const void *)atomic_load(&profile_threads);        \
         thread != nullptr; thread = (const void *)thread->pooled.next)

#endif
