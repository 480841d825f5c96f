/* What a tool keeps about a communicator.
 *
 * An MPI attribute costs over a kilobyte in Open MPI. So the state of a communicator whose creation
 * was seen is kept in a map by handle, until it is freed. Only other communicators get an
 * attribute. */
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
    bool has_world_order; /* a peer's rank is its rank in the job */
    /* By peer: the world rank plus 2, or 0 if not yet looked up; null until the first lookup. */
    _Atomic int *_Atomic world_ranks;
    /* A reference count; 0 if the communicator is gone or memory ran out, and then no peers are
     * known. */
    _Atomic int holders;
    int era; /* how many times MPI had been started when this was made */
    void *tool_state;
};

/* Grows whenever a communicator is freed, since its handle may then come to mean another. */
extern OPAL_HIDDEN _Atomic uint64_t comm_generation;

/* From here until comms_end, `on_free` is called for each communicator that has been freed and is
 * no longer held. */
void comms_begin(const struct job_place *place, void (*on_free)(struct comm *comm));
void comms_end(void);

/* at_ns is when the creating call ended, or when the freeing call began. The times put events in
 * order, since another thread may be given the same handle before a freeing is reported. */
void comm_was_made(MPI_Comm handle, int64_t at_ns);
void comm_was_freed(MPI_Comm handle, int64_t at_ns, bool may_be_in_use);

/* `memo` caches the answer, and may be null. used_ns is the start of the call that used the handle,
 * which another thread may have freed since. */
struct comm *comm_look_up(struct event_memo *memo, MPI_Comm handle, int64_t used_ns);

OPAL_INLINE bool comm_is_in(const struct event_memo *memo, MPI_Comm handle)
{
    return memo != nullptr && memo->comm == handle &&
           memo->comm_generation == OPAL_LOAD(comm_generation);
}

/* For a call that has succeeded. */
OPAL_INLINE struct comm *comm_of(const struct event *event, MPI_Comm handle)
{
    return OPAL_LIKELY(comm_is_in(event->memo, handle))
               ? event->memo->comm_state
               : comm_look_up(event->memo, handle, event->start_ns);
}

/* For a call that is still to be made. Null unless the handle is known to be good, since asking MPI
 * about a bad one would run the program's error handler. */
struct comm *comm_if_known(struct event_memo *memo, MPI_Comm handle, int64_t now_ns);

int comm_translate(struct comm *comm, int peer);

/* A peer's world rank; negative if it has none. */
OPAL_INLINE int comm_world_rank(struct comm *comm, int peer)
{
    if (OPAL_LIKELY(comm->has_world_order)) {
        return peer;
    }
    if (OPAL_UNLIKELY((unsigned)peer >= (unsigned)comm->peers)) {
        return -1;
    }
    _Atomic int *world_ranks = atomic_load_explicit(&comm->world_ranks, memory_order_acquire);
    const int known = OPAL_LIKELY(world_ranks != nullptr) ? OPAL_LOAD(world_ranks[peer]) : 0;
    return OPAL_LIKELY(known != 0) ? known - 2 : comm_translate(comm, peer);
}

/* The same for a member of any group, without caching. In Open MPI its cost grows with the job's
 * size. */
int comm_world_rank_in(MPI_Group group, int member);

/* Reference counting: a held struct comm stays valid even if the program frees the communicator. */
void comm_hold(struct comm *comm);
void comm_let_go(struct comm *comm);

#endif
