/* What a rank's calls are waiting for, and how many operations it has begun on each lane. From
 * those of all ranks, a report tells which operations have no partner. Safe in signal handlers. */
#ifndef MPI_PROFILE_AWAITS_H
#define MPI_PROFILE_AWAITS_H

#include "mpi/profile/thread.h"
#include "opal/text/writer.h"

/* For that call of that thread, which may both be null, and for those of other threads. The lanes
 * to peers are many, and matter only if the rank stands still. */
void awaits_put(struct opal_writer *out, const struct profile_thread *thread,
                const struct profile_path *call, bool with_peers);

#endif
