/* Times in a form that can be sent to another rank and compared there, with error bounds. */
#ifndef MPI_CAUSE_MOMENT_H
#define MPI_CAUSE_MOMENT_H

#include "mpi/cause/log.h"

/* Ranks that read the same clock compare host_ns, which is free of synchronisation error. Other
 * ranks compare global_ns. */
struct cause_moment {
    int64_t host_ns;
    int64_t global_ns;
    int32_t error_ns; /* of global_ns; INT32_MAX if it is that or more */
    int32_t clock;
};

/* A time, and how far it may be off. */
struct cause_estimate {
    int64_t ns;
    int64_t error_ns;
};

/* Convert from and to the rank's own clock. Both need a log that has marks. */
struct cause_moment cause_moment_of(const struct cause_log *log, int64_t own_ns);
struct cause_estimate cause_own_time_of(const struct cause_log *log, struct cause_moment moment);

/* a minus b. */
struct cause_estimate cause_moment_since(struct cause_moment a, struct cause_moment b);

#endif
