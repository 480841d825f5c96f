/* Sizes that the profiler, its command and its reports agree on. */
#ifndef MPI_JOB_LIMITS_H
#define MPI_JOB_LIMITS_H

enum {
    PROFILE_MAX_DEPTH = 32,
    PROFILE_SIZE_CLASSES = 48, /* 0, 1, 2 to 3, 4 to 7, ... bytes */
    PROFILE_MAX_TIMELINE_EVENTS = 10000000,
};

#endif
