/* The rank's time while it is not paused. */
#ifndef MPI_PROFILE_LIFETIME_H
#define MPI_PROFILE_LIFETIME_H

#include "opal/wtime.h"

struct profile_lifetime {
    wtime_usage usage;
    int64_t starved_ns; /* in which its main thread could have run, but had no core; negative if
                           unknown */
};

/* Not for two threads at once. */
void profile_lifetime_start(void);
void profile_lifetime_stop(void); /* harmless if it is stopped */

/* Safe in signal handlers. */
struct profile_lifetime profile_lifetime_so_far(void);

#endif
