/* The bytes of persistent requests: they are known when a request is made, and count at each start.
 */
#ifndef MPI_PROFILE_PERSISTENT_H
#define MPI_PROFILE_PERSISTENT_H

#include "mpi/interpose/event.h"
#include "mpi/profile/peers.h"

/* One thread's: the requests that it is starting. Starts zeroed. */
struct profile_starting {
    uint64_t *requests;
    int room;
};

/* Keeps the bytes and the peer of the call that made a request. */
void profile_persistent_keep(struct argument_array request, int64_t bytes, int peer);

/* Around MPI_Start and MPI_Startall. The second adds each message to `peers` unless that is null,
 * and returns their bytes; negative if none of the requests has any. */
void profile_persistent_before_start(struct profile_starting *starting, int count,
                                     struct argument_array requests);
int64_t profile_persistent_started(const struct profile_starting *starting, int count,
                                   struct argument_array requests, struct profile_peers *peers);

#endif
