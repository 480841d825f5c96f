/* The collector of paths. A path is a call site together with the callers that led to it, without
 * which a site in one of the program's own wrapper functions says little. The stack is walked in
 * each call that an instant falls in, and in as many other calls as fit a small budget of time. */
#ifndef MPI_PROFILE_PATHS_H
#define MPI_PROFILE_PATHS_H

#include "mpi/profile/sites.h"

/* One thread's. Starts zeroed. */
struct profile_paths {
    int64_t due_ns; /* the budget allows another stack walk from this time on */
    struct opal_map by_callers;
    struct opal_unwinder *unwinder;
};

/* Finds the bounds of the calling thread's stack ahead of time. That takes half a millisecond in
 * the first thread of a process. */
void profile_paths_prepare(void);

/* Finds the path of the call in progress, and counts the call on it. Returns the site's own path if
 * no callers are found. Keeps errno. */
struct profile_path *profile_paths_take(struct profile_paths *paths, struct profile_site *site,
                                        int64_t now_ns);

#endif
