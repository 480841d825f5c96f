/* Hooks of calls.table that say which ranks a call involves. They only copy arguments into the
 * event. */
#ifndef MPI_INTERPOSE_PARTNERS_H
#define MPI_INTERPOSE_PARTNERS_H

#include "mpi/interpose/event.h"

OPAL_INLINE void with_comm(struct event *event, enum event_partners partners, MPI_Comm comm)
{
    event->partners = partners;
    event->comm = comm;
}

#define with_members(event, comm) with_comm(event, EVENT_MEMBERS, comm)
#define with_neighbors(event, comm) with_comm(event, EVENT_NEIGHBORS, comm)
#define with_root(event, rank) ((event)->root = (rank))
#define with_new_members(event) ((event)->partners = EVENT_NEW_MEMBERS)
#define with_unknown_partners(event) ((event)->partners = EVENT_UNKNOWN_PARTNERS)
#define with_partitions(event) ((event)->partners = EVENT_PARTITIONED)
#define without_receiving(event) ((event)->partners = EVENT_PROBED_PEER)

OPAL_INLINE void with_receiver(struct event *event, int rank, int tag, MPI_Comm comm)
{
    with_comm(event, EVENT_PEERS, comm);
    event->send = (struct event_message){
        .is_given = true, .exists = rank != MPI_PROC_NULL, .rank = rank, .tag = tag};
}

OPAL_INLINE void with_sender(struct event *event, int rank, int tag, MPI_Comm comm)
{
    with_comm(event, EVENT_PEERS, comm);
    event->receive = (struct event_message){
        .is_given = true, .exists = rank != MPI_PROC_NULL, .rank = rank, .tag = tag};
}

OPAL_INLINE void with_sharers(struct event *event, struct argument_object object)
{
    event->partners = EVENT_SHARERS;
    event->object = object;
}

#define with_sharers_again(event, object)                                                          \
    (with_sharers(event, object), (event)->partners = EVENT_SHARERS_AGAIN)
#define closing(event, handle) ((event)->object = (handle), (event)->closes_object = true)
#define with_sharers_of_closed(event) ((event)->partners = EVENT_SHARERS)

OPAL_INLINE void freeing(struct event *event, struct argument_array comm)
{
    event->frees_comm = comm.items != nullptr;
    event->comm = event->frees_comm ? ARGUMENT_HANDLE_AT(Comm, MPI_Comm, comm, 0) : MPI_COMM_NULL;
}

OPAL_INLINE void making(struct event *event, enum event_object_kind kind,
                        struct argument_array handle)
{
    event->made_kind = kind;
    event->made = handle;
}

#define making_comm(event, handle) making(event, EVENT_COMM, handle)
#define making_window(event, handle) making(event, EVENT_WINDOW, handle)
#define making_file(event, handle) making(event, EVENT_FILE, handle)
#define making_request(event, handle) ((event)->new_request = (handle))

OPAL_INLINE void on_requests(struct event *event, enum event_partners partners, int count,
                             struct argument_array requests)
{
    event->partners = partners;
    event->request_count = count;
    event->requests = requests;
}

#define starting(event, count, requests) on_requests(event, EVENT_STARTS, count, requests)
#define readying(event, request) on_requests(event, EVENT_READIES, 1, request)
#define cancelling(event, request) on_requests(event, EVENT_CANCELS, 1, request)
#define completing(event, count, requests) on_requests(event, EVENT_COMPLETES, count, requests)
#define polling(event) ((event)->is_poll = true)

OPAL_INLINE void filling(struct event *event, int count, struct argument_statuses statuses)
{
    event->status_count = count;
    event->statuses = statuses;
}

#define filling_if_wild(event, rank, tag, statuses)                                                \
    filling(event, event_is_wild(rank, tag), statuses)

/* What a poll or a wait has found. A request that was null counts as done. */

#define found_if(event, flag) ((event)->found_nothing = !argument_int_at(flag, 0))
#define done_all(event) ((event)->done_count = (event)->found_nothing ? 0 : (event)->request_count)

OPAL_INLINE void done_any(struct event *event, struct argument_array index)
{
    event->done_count = !event->found_nothing && argument_int_at(index, 0) != MPI_UNDEFINED;
    event->done = index;
}

OPAL_INLINE void done_some(struct event *event, struct argument_array count,
                           struct argument_array indices)
{
    event->done_count = argument_int_at(count, 0) != MPI_UNDEFINED ? argument_int_at(count, 0) : 0;
    event->found_nothing = argument_int_at(count, 0) == 0;
    event->done = indices;
}

#endif
