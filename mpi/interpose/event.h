/* An event is one MPI call of the program's, in a form that is the same for every binding. The
 * hooks named in calls.table fill it in, and the tool's collectors read it. */
#ifndef MPI_INTERPOSE_EVENT_H
#define MPI_INTERPOSE_EVENT_H

#include "mpi/interpose/arguments.h"

/* Which ranks a call involves, and so may wait for. */
enum event_partners {
    EVENT_NOBODY,
    EVENT_UNKNOWN_PARTNERS,
    EVENT_PEERS,         /* of `send` and `receive`, on `comm` */
    EVENT_PARTITIONED,   /* likewise */
    EVENT_PROBED_PEER,   /* of `receive`; the message is not consumed */
    EVENT_MEMBERS,       /* of `comm` */
    EVENT_NEIGHBORS,     /* in the topology of `comm` */
    EVENT_NEW_MEMBERS,   /* of the communicator that it makes */
    EVENT_SHARERS,       /* the ranks that share `object` */
    EVENT_SHARERS_AGAIN, /* likewise, in a call that ends the last collective on `object` */
    /* These four take `requests`: */
    EVENT_COMPLETES, /* the partners of the requests in `done` */
    EVENT_STARTS,    /* the partners of `requests` */
    EVENT_READIES,   /* the partner of the partitioned send in `requests` */
    EVENT_CANCELS,
};

enum event_form {
    EVENT_BLOCKING,
    EVENT_NONBLOCKING,
    EVENT_PERSISTENT, /* the event's bytes are those of each later start */
};

enum event_object_kind {
    EVENT_NO_OBJECT,
    EVENT_COMM,
    EVENT_WINDOW,
    EVENT_FILE,
};

struct event_message {
    bool is_given; /* the call has such arguments */
    bool exists;   /* and the rank is not MPI_PROC_NULL */
    int rank;      /* in the communicator */
    int tag;
};

/* A cache of the datatype and the communicator of the last call from one site, which the next will
 * probably use too. */
struct event_memo {
    MPI_Datatype type;
    int64_t type_size; /* 0 unless the type is predefined: other handles get reused */
    MPI_Comm comm;
    struct comm *comm_state;
    uint64_t comm_generation;
};

struct event {
    const void *caller;
    struct event_memo *memo; /* may be null */
    int64_t start_ns;        /* both are wtime_ns readings, if the tool takes times */
    int64_t end_ns;
    int64_t bytes; /* that this rank supplies; negative if the call has none */
    bool has_succeeded;

    /* These are set before the call, and MPI has not checked them. */
    enum event_partners partners;
    enum event_form form;
    bool is_poll;
    MPI_Comm comm;
    int root; /* negative if it has none */
    struct event_message send;
    struct event_message receive;
    struct argument_object object; /* a window or a file */
    bool closes_object;
    bool frees_comm;
    int request_count;
    struct argument_array requests;
    int status_count; /* how many statuses may give the source or the tag of a message */
    struct argument_statuses statuses;

    bool found_nothing;
    enum event_object_kind made_kind;
    struct argument_array made;        /* a communicator, a window or a file */
    struct argument_array new_request; /* unless the form is EVENT_BLOCKING */
    int done_count;
    /* Indices into `requests`; if its items are null, the first done_count. */
    struct argument_array done;
};

#define EVENT_OF(call_form, from) {.caller = (from), .bytes = -1, .root = -1, .form = (call_form)}

OPAL_INLINE bool event_is_wild(int rank, int tag)
{
    return rank != MPI_PROC_NULL && (rank == MPI_ANY_SOURCE || tag == MPI_ANY_TAG);
}

/* Whether the call is of a kind that may have had to wait for another rank. */
OPAL_INLINE bool event_may_have_waited(const struct event *event)
{
    return event->form == EVENT_BLOCKING && event->partners != EVENT_NOBODY &&
           event->partners < EVENT_STARTS;
}

#endif
