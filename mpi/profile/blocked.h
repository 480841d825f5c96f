/* Stack samples of the lead thread while it is asleep or blocked. The watcher thread takes them. */
#ifndef MPI_PROFILE_BLOCKED_H
#define MPI_PROFILE_BLOCKED_H

#include <stdint.h>

/* If the lead thread is outside MPI, and asleep or blocked, adds a sample of that weight, and
 * returns true. */
bool blocked_look(int64_t weight_ns);

#endif
