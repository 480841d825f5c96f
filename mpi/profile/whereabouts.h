/* What an unfinished rank is doing: its current call, what that call waits for, and the counts of
 * its lanes. Any thread or signal handler may ask; no MPI function is called. */
#ifndef MPI_PROFILE_WHEREABOUTS_H
#define MPI_PROFILE_WHEREABOUTS_H

#include "mpi/profile/part.h"

/* Writes members of the rank's JSON object. Returns how long the call in progress has lasted. */
int64_t whereabouts_put(struct opal_writer *out, struct profile_occasion occasion);

#endif
