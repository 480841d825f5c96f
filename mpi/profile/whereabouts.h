/* What a rank that has not finished is doing: its call, what that waits for, and how far its lanes
 * have come. Any thread or signal handler may ask; no MPI is called. */
#ifndef MPI_PROFILE_WHEREABOUTS_H
#define MPI_PROFILE_WHEREABOUTS_H

#include "opal/text/writer.h"

/* Puts members of the rank's object. Returns how long the call in progress has lasted. */
int64_t whereabouts_put(struct opal_writer *out, bool has_backtrace);

#endif
