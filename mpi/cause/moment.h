/* Times as they pass between ranks. */
#ifndef MPI_CAUSE_MOMENT_H
#define MPI_CAUSE_MOMENT_H

#include "mpi/cause/log.h"

/* Ranks that read one clock compare the first, and so are not troubled by the bound. */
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

/* Both need a log that has marks. */
struct cause_moment cause_moment_of(const struct cause_log *log, int64_t own_ns);
struct cause_estimate cause_own_time_of(const struct cause_log *log, struct cause_moment moment);

/* How long after `b` `a` is. */
struct cause_estimate cause_moment_since(struct cause_moment a, struct cause_moment b);

#endif
