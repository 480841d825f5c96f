/* The collector of point-to-point traffic, by receiver. Peers are only ever added, to a list that a
 * signal handler can walk. */
#ifndef MPI_PROFILE_PEERS_H
#define MPI_PROFILE_PEERS_H

#include "opal/base/map.h"
#include "opal/base/relaxed.h"

struct profile_peer {
    struct profile_peer *next;
    int rank;
    _Atomic int64_t count;
    _Atomic int64_t bytes;
};

/* One thread's. Starts zeroed. */
struct profile_peers {
    struct opal_map by_rank;
    struct profile_peer *_Atomic first;
};

/* Null without memory. */
struct profile_peer *profile_peers_make(struct profile_peers *peers, int rank);

/* `last` is the caller's guess at the peer, which may be null, and is updated. */
OPAL_INLINE void profile_peers_add(struct profile_peers *peers, struct profile_peer **last,
                                   int rank, int64_t bytes)
{
    struct profile_peer *peer = *last;
    if (peer == nullptr || peer->rank != rank) {
        peer = opal_map_find(&peers->by_rank, 0, (uint64_t)rank);
        *last = peer = OPAL_LIKELY(peer != nullptr) ? peer : profile_peers_make(peers, rank);
    }
    if (OPAL_LIKELY(peer != nullptr)) {
        OPAL_ADD(peer->count, 1);
        OPAL_ADD(peer->bytes, bytes);
    }
}

#endif
