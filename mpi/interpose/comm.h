/* What a tool keeps of a communicator. It hangs on an attribute, and goes with it. */
#ifndef MPI_INTERPOSE_COMM_H
#define MPI_INTERPOSE_COMM_H

#include "mpi/interpose/event.h"
#include "mpi/job/join.h"
#include "opal/base/relaxed.h"

struct comm {
    MPI_Comm handle;
    int is_inter;
    int rank;
    int size;
    int peers; /* the size of the remote group, or else the size */
    MPI_Group peer_group;
    _Atomic int *world_ranks; /* plus 2, or 0 until asked for; null for MPI_COMM_WORLD */
    bool is_known_to_tool;
    void *tool_state;
};

/* Grows whenever a communicator is freed, since its handle may then come to mean another. */
extern OPAL_HIDDEN _Atomic uint64_t comm_generation;

/* From here until comms_end, `on_free` is called for each that the program frees. */
void comms_begin(const struct job_place *place, void (*on_free)(struct comm *comm));
void comms_end(void);

/* Null for MPI_COMM_NULL. The memo, which remembers the answer, may be null. */
struct comm *comm_look_up(struct event_memo *memo, MPI_Comm handle);

OPAL_INLINE struct comm *comm_of(struct event_memo *memo, MPI_Comm handle)
{
    if (OPAL_LIKELY(memo != NULL && memo->comm == handle &&
                    memo->comm_generation == OPAL_LOAD(comm_generation))) {
        return memo->comm_state;
    }
    return comm_look_up(memo, handle);
}

int comm_translate(struct comm *comm, int peer);

/* A peer's rank among all the job's; negative if it has none. */
OPAL_INLINE int comm_world_rank(struct comm *comm, int peer)
{
    if (comm->world_ranks == NULL) {
        return peer;
    }
    const int known = OPAL_LOAD(comm->world_ranks[peer]);
    return OPAL_LIKELY(known != 0) ? known - 2 : comm_translate(comm, peer);
}

/* Whether every rank of it is one of the job's, and so takes part. */
bool comm_is_within_world(const struct comm *comm);

#endif
