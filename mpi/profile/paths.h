/* The collector of callers. A site in a wrapper says little without them. They are looked up in
 * each call that an instant falls in, and in as many others as cost next to nothing. */
#ifndef MPI_PROFILE_PATHS_H
#define MPI_PROFILE_PATHS_H

#include "mpi/profile/sites.h"

/* One thread's. Starts zeroed. */
struct profile_paths {
    int64_t due_ns; /* a call from this time on can afford to look */
    struct opal_map by_callers;
    struct opal_unwinder *unwinder;
};

/* Finds the calling thread's stack, which takes half a millisecond for the first of a process. */
void profile_paths_prepare(void);

/* The path of the call in progress, which counts for it; the site's own if no callers are found.
 * Keeps errno. */
struct profile_path *profile_paths_take(struct profile_paths *paths, struct profile_site *site,
                                        int64_t now_ns);

#endif
