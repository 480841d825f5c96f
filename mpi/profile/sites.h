/* The collector of counts, times and bytes, by call site. Sites are only ever added, to a list that
 * a signal handler can walk. */
#ifndef MPI_PROFILE_SITES_H
#define MPI_PROFILE_SITES_H

#include "mpi/interpose/event.h"
#include "mpi/job/limits.h"
#include "opal/base/arithmetic.h"
#include "opal/base/map.h"
#include "opal/base/relaxed.h"

enum {
    PROFILE_RECENT_SITES = 512
};

/* One call from one place, in one thread. */
struct profile_site {
    _Atomic int64_t count;
    _Atomic int64_t time_ns;
    _Atomic int64_t max_ns;
    _Atomic int64_t bytes;
    struct event_memo memo;
    const char *name;
    const void *caller;
    struct profile_peer *last_peer; /* that it sent to; may be null */
    struct profile_site *next;
    uint32_t id; /* from 0, among those of all threads */
    _Atomic bool may_wait;
    _Atomic int64_t sizes[PROFILE_SIZE_CLASSES];
    int depth;
    const void *frames[];
};

/* One thread's. Starts zeroed. */
struct profile_sites {
    struct opal_map by_place;
    struct profile_site *recent[PROFILE_RECENT_SITES]; /* by their callers' low bits */
    struct profile_site *_Atomic first;
};

/* Null unless the site has been used lately, and sites are told apart by one frame. */
OPAL_INLINE struct profile_site *profile_sites_recall(const struct profile_sites *sites,
                                                      const char *name, const void *caller)
{
    struct profile_site *site = sites->recent[(uintptr_t)caller / 4 % PROFILE_RECENT_SITES];
    return OPAL_LIKELY(site != NULL && site->caller == caller && site->name == name) ? site : NULL;
}

/* The site of the call in progress, told apart by `depth` frames. Null without memory. */
struct profile_site *profile_sites_find(struct profile_sites *sites, const char *name,
                                        const void *caller, int depth);

/* More than any id. */
uint32_t profile_site_count(void);

OPAL_INLINE void profile_site_add_time(struct profile_site *site, int64_t elapsed_ns)
{
    OPAL_ADD(site->count, 1);
    OPAL_ADD(site->time_ns, elapsed_ns);
    if (OPAL_UNLIKELY(elapsed_ns > OPAL_LOAD(site->max_ns))) {
        OPAL_STORE(site->max_ns, elapsed_ns);
    }
}

OPAL_INLINE void profile_site_add_bytes(struct profile_site *site, int64_t bytes)
{
    const int size_class = bytes > 0 ? 64 - __builtin_clzll((uint64_t)bytes) : 0;
    OPAL_ADD(site->bytes, bytes);
    OPAL_ADD(site->sizes[OPAL_MIN(size_class, PROFILE_SIZE_CLASSES - 1)], 1);
}

#endif
