/* The collector of counts, times and bytes, by call site. Sites are only ever added, to a list that
 * a signal handler can walk. */
#ifndef MPI_PROFILE_SITES_H
#define MPI_PROFILE_SITES_H

#include "mpi/job/limits.h"
#include "mpi/profile/aim.h"
#include "opal/base/arithmetic.h"
#include "opal/base/map.h"
#include "opal/base/relaxed.h"
#include "opal/site/modules.h"

enum {
    PROFILE_RECENT_SITES = 512
};

/* A path: a site, and the callers that led to it. */
struct profile_path {
    struct profile_site *site;
    uint32_t id; /* from 0, unique across threads; a site's id is that of its `own` path */
    int depth;
    const struct opal_frame *callers; /* the nearest first */
    _Atomic int64_t count;            /* of the calls that were found to have these callers */
    struct profile_path *next;        /* of the same site */
};

/* A site: one MPI function called from one place, in one thread. */
struct profile_site {
    _Atomic int64_t count;
    _Atomic int64_t time_ns;
    _Atomic int64_t max_ns;
    const char *name;
    const void *_Atomic caller;     /* null once its code has been unloaded */
    struct profile_peer *last_peer; /* that it sent to; may be null */
    _Atomic bool may_wait;
    struct profile_aim aim;
    struct profile_path own; /* without callers */
    struct profile_path *_Atomic paths;
    struct profile_site *next;
    struct profile_size_class {
        _Atomic int64_t count;
        _Atomic int64_t bytes;
    } sizes[PROFILE_SIZE_CLASSES];
    int depth;
    struct opal_frame frames[];
};

/* Only for an event that tool_enter has given a site. */
OPAL_INLINE struct profile_site *profile_site_of(const struct event *event)
{
    return (struct profile_site *)((char *)profile_aim_of(event) -
                                   offsetof(struct profile_site, aim));
}

/* One thread's. Starts zeroed. */
struct profile_sites {
    struct opal_map by_place;
    /* A cache, indexed by the low bits of the return address. */
    struct profile_site *recent[PROFILE_RECENT_SITES];
    struct profile_site *_Atomic first;
};

/* Looks in the cache. Null unless the site has been used lately and the `depth` setting is 1. */
OPAL_INLINE struct profile_site *profile_sites_recall(const struct profile_sites *sites,
                                                      const char *name, const void *caller)
{
    struct profile_site *site = sites->recent[(uintptr_t)caller / 4 % PROFILE_RECENT_SITES];
    return OPAL_LIKELY(site != nullptr && OPAL_LOAD(site->caller) == caller && site->name == name)
               ? site
               : nullptr;
}

/* The site of the call in progress, told apart by `depth` frames. Null without memory. */
struct profile_site *profile_sites_find(struct profile_sites *sites, const char *name,
                                        const void *caller, int depth);

/* The same, for a call that a script makes from these frames. */
struct profile_site *profile_sites_find_in_script(struct profile_sites *sites, const char *name,
                                                  const struct opal_frame *frames, int depth);

/* Stops profile_sites_recall from returning sites in unloaded objects. Any thread may call it. */
void profile_sites_forget_unloaded(const struct profile_sites *sites);

uint32_t profile_site_take_id(void);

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
    struct profile_size_class *sizes = &site->sizes[OPAL_MIN(size_class, PROFILE_SIZE_CLASSES - 1)];
    OPAL_ADD(sizes->count, 1);
    OPAL_ADD(sizes->bytes, bytes);
}

#define EACH_SITE(site, sites)                                                                     \
    for (struct profile_site *site = atomic_load(&(sites).first); site != nullptr;                 \
         site = site->next)

#define EACH_PATH(path, site)                                                                      \
    for (const struct profile_path *path = atomic_load(&(site)->paths); path != nullptr;           \
         path = path->next)

#endif
