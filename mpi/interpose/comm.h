/* What the profiler keeps of a communicator. It hangs on an attribute, and goes with it. */
#ifndef MPI_INTERPOSE_COMM_H
#define MPI_INTERPOSE_COMM_H

#include "mpi/profile/state.h"

struct profile_comm {
    MPI_Comm handle;
    int is_inter;
    int rank;
    int size;
    int peers; /* the size of the remote group, or else the size */
    MPI_Group peer_group;
    _Atomic int *world_ranks; /* plus 2, or 0 until asked for; null for MPI_COMM_WORLD */
    bool waits_are_decided;
    struct profile_waits *waits; /* null if they are not analysed */
};

/* Grows whenever a communicator is freed, since its handle may then come to mean another. */
extern OPAL_HIDDEN _Atomic uint64_t profile_comm_generation;

void profile_comms_begin(void);

/* Null for MPI_COMM_NULL. The site, which remembers the answer, may be null. */
struct profile_comm *profile_comm_look_up(struct profile_site *site, MPI_Comm handle);

OPAL_INLINE struct profile_comm *profile_comm_of(struct profile_site *site, MPI_Comm handle)
{
    if (OPAL_LIKELY(site != NULL && site->comm == handle &&
                    site->comm_generation == OPAL_LOAD(profile_comm_generation))) {
        return site->comm_state;
    }
    return profile_comm_look_up(site, handle);
}

int profile_comm_translate(struct profile_comm *comm, int peer);

/* A peer's rank in MPI_COMM_WORLD; negative if it has none. */
OPAL_INLINE int profile_world_rank(struct profile_comm *comm, int peer)
{
    if (comm->world_ranks == NULL) {
        return peer;
    }
    const int known = OPAL_LOAD(comm->world_ranks[peer]);
    return OPAL_LIKELY(known != 0) ? known - 2 : profile_comm_translate(comm, peer);
}

/* Whether every rank of it is in MPI_COMM_WORLD, and so takes part. */
bool profile_comm_is_within_world(const struct profile_comm *comm);

/* For the few small records without which this rank could not keep step with the others. */
void *profile_allocate_or_abort(size_t size) __attribute__((returns_nonnull));

#endif
