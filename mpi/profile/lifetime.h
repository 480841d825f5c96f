/* The rank's wall and CPU time, leaving out the time in which profiling is paused. */
#ifndef MPI_PROFILE_LIFETIME_H
#define MPI_PROFILE_LIFETIME_H

#include "opal/wtime.h"

struct profile_lifetime {
    wtime_usage usage;
    /* Time in which the main thread was runnable but had no core; negative if unknown. */
    int64_t starved_ns;
};

/* Two threads must not call these at once. */
void profile_lifetime_start(void);
void profile_lifetime_stop(void); /* harmless if it is stopped */

/* Safe in signal handlers. */
struct profile_lifetime profile_lifetime_so_far(void);

#endif
