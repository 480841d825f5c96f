#include "mpi/profile/peers.h"

OPAL_COLD struct profile_peer *profile_peers_make(struct profile_peers *peers, int rank)
{
    struct profile_peer *peer =
        opal_map_add(&peers->by_rank, 0, (uint64_t)rank, sizeof *peer, nullptr);
    if (peer != nullptr) {
        peer->rank = rank;
        peer->next = OPAL_LOAD(peers->first);
        atomic_store(&peers->first, peer);
    }
    return peer;
}
