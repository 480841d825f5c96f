/* Sizes that the profiler, its command and its reports agree on. */
#ifndef MPI_JOB_LIMITS_H
#define MPI_JOB_LIMITS_H

#include <stdint.h>

enum {
    PROFILE_MAX_DEPTH = 32,
    PROFILE_SIZE_CLASSES = 48, /* 0, 1, 2 to 3, 4 to 7, ... bytes */
    PROFILE_MAX_TIMELINE_EVENTS = 10000000,
    PROFILE_MAX_THREADS = 4096,
    PROFILE_MAX_LABEL = 255, /* bytes */
};

/* How many other ranks one rank's figures name. It is all of them up to 512 ranks; past that, a
 * profile grows with the ranks and not with their square. */
static inline int64_t profile_most_peers(int64_t ranks)
{
    return ranks > 8192 ? 32 : 262144 / (ranks > 1 ? ranks : 1);
}

/* How many instants one rank's history has. Its other lists of what it did are held to a part of
 * that, so they make a profile little larger from 128 ranks on. */
static inline int64_t profile_most_details(int64_t ranks)
{
    return ranks > 8192 ? 64 : 524288 / (ranks > 128 ? ranks : 128);
}

#endif
