/* One MPI call of the program's, the same from every binding. The hooks of calls.table fill it in,
 * and the tool's collectors read it. */
#ifndef MPI_INTERPOSE_EVENT_H
#define MPI_INTERPOSE_EVENT_H

#include "mpi/interpose/arguments.h"

/* What a rank cannot leave a blocking collective without. */
enum event_need {
    EVENT_NEEDS_NOTHING, /* it is no blocking collective */
    EVENT_NEEDS_ALL,
    EVENT_NEEDS_ROOT,
    EVENT_ROOT_NEEDS_ALL,
    EVENT_NEEDS_LOWER_RANKS,
};

/* What a call does with handles. Few do anything. */
enum event_handles {
    EVENT_KEEPS_HANDLES,
    EVENT_MADE_COMM,
    EVENT_MADE_PERSISTENT, /* the event's bytes and peer are those of each later start */
    EVENT_STARTS_REQUESTS,
};

/* What the last call from one place in the program used, which the next will probably use too. */
struct event_memo {
    MPI_Datatype type;
    int64_t type_size; /* 0 unless the type is predefined: other handles get reused */
    MPI_Comm comm;
    struct comm *comm_state;
    uint64_t comm_generation;
};

struct event {
    struct event_memo *memo; /* may be null */
    int64_t start_ns;        /* both are wtime_ns readings, if the tool takes times */
    int64_t end_ns;
    int64_t bytes; /* that this rank supplies; negative if the call has none */
    int peer;      /* of a send, among all the job's ranks; negative if none */
    bool has_succeeded;

    enum event_need need;
    enum event_handles handling;
    /* Each is set only if one of those two calls for it. */
    MPI_Comm comm;
    int root;
    int handle_count;
    struct argument_array handles;
};

#define EVENT_EMPTY                                                                                \
    {                                                                                              \
        .bytes = -1, .peer = -1                                                                    \
    }

OPAL_INLINE void event_needs(struct event *event, enum event_need need, MPI_Comm comm, int root)
{
    event->need = need;
    event->comm = comm;
    event->root = root;
}

#define event_needs_all(event, comm) event_needs(event, EVENT_NEEDS_ALL, comm, 0)
#define event_needs_root(event, comm, root) event_needs(event, EVENT_NEEDS_ROOT, comm, root)
#define event_root_needs_all(event, comm, root) event_needs(event, EVENT_ROOT_NEEDS_ALL, comm, root)
#define event_needs_lower_ranks(event, comm) event_needs(event, EVENT_NEEDS_LOWER_RANKS, comm, 0)

OPAL_INLINE void event_handles(struct event *event, enum event_handles handling, int count,
                               struct argument_array handles)
{
    event->handling = handling;
    event->handle_count = count;
    event->handles = handles;
}

#define event_made_comm(event, comm) event_handles(event, EVENT_MADE_COMM, 1, comm)
#define event_made_persistent(event, request)                                                      \
    event_handles(event, EVENT_MADE_PERSISTENT, 1, request)
#define event_starts(event, count, requests)                                                       \
    event_handles(event, EVENT_STARTS_REQUESTS, count, requests)

#endif
