/* What a rank's calls are waiting for, and how many operations it has begun on each lane. From
 * those of all ranks, a report tells which operations have no partner. Safe in signal handlers. */
#ifndef MPI_PROFILE_AWAITS_H
#define MPI_PROFILE_AWAITS_H

#include "mpi/profile/thread.h"
#include "opal/text/writer.h"

/* Writes the awaited operations of `call`, which `thread` is in, and those of the other threads'
 * current calls. `thread` and `call` may both be null. `with_peers` adds the counts of the
 * point-to-point lanes, which are many, and matter only if the rank is stalled. */
void awaits_put(struct opal_writer *out, const struct profile_thread *thread,
                const struct profile_path *call, bool with_peers);

#endif
