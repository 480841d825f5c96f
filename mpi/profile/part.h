/* This rank's figures as JSON: a profile of one rank, which is a "part" of the job's profile. The
 * figures leave the process in no other form, even after a fatal signal, so all of this is safe in
 * signal handlers. */
#ifndef MPI_PROFILE_PART_H
#define MPI_PROFILE_PART_H

#include "opal/text/writer.h"

struct profile_occasion {
    const char *ended;         /* why the figures are taken */
    bool tells_where;          /* include what the rank is doing now (whereabouts.h) */
    bool has_backtrace;        /* include a backtrace of the calling thread */
    const void *signal_return; /* where the system's call of a signal handler returns to; or null */
};

/* False if the figures could not be written. */
bool profile_put_part(struct opal_writer *out, struct profile_occasion occasion);

#endif
