/* What each request stands for. An MPI reuses its handles and each new request overwrites the
 * entry, so none is ever removed, and a wait need not look at its requests unless a snapshot wants
 * them.
 *
 * Where threads may be in MPI at once, the caller holds the lock in matching.h. */
#ifndef MPI_PROFILE_REQUESTS_H
#define MPI_PROFILE_REQUESTS_H

#include "mpi/profile/lanes.h"
#include "mpi/profile/teams.h"

/* One operation of a request. The lane of a team may be gone by the time that it completes. */
struct profile_ticket {
    struct cause_lane *lane;
    uint64_t key;
    uint32_t number;     /* 0 if it has not been started, or has been cancelled */
    uint32_t insertions; /* that the lane had then */
};

struct profile_request {
    struct profile_ticket first; /* its lane is null if it has none */
    int64_t made_ns;             /* the end of the call that made it */
    struct profile_envelope envelope;
    /* Only for the timeline: */
    struct profile_shown {
        int64_t order; /* of its start among the rank's posts; 0 unless it is active */
        uint32_t comm;
        int received_tag;
        bool has_messages;
        bool is_shared; /* an MPI may give one handle to all the sends that complete at once */
    } shown;
    bool is_unknown; /* it may wait for something that it has no ticket for */
    bool is_special; /* if not, all that follows is zero */

    bool is_persistent;
    bool is_partitioned;
    bool is_unmatched;      /* it is active, and its source or tag is still to be seen */
    struct comm *wild_comm; /* held, if it receives from any source or with any tag */
    int64_t posted_ns;
    CAUSE_LIST_OF(struct profile_ticket) more;
    int64_t bytes; /* of each start; negative if it has none */
    int peer;
    struct profile_team *team;  /* its own, as a persistent collective */
    struct cause_lane own_lane; /* as a partitioned request */
};

#define PROFILE_EACH_TICKET(ticket, request)                                                       \
    for (struct profile_ticket *ticket = (request)->first.lane != nullptr ? &(request)->first      \
                                                                          : nullptr;               \
         ticket != nullptr; ticket = profile_next_ticket(request, ticket))

static inline struct profile_ticket *profile_next_ticket(const struct profile_request *request,
                                                         const struct profile_ticket *ticket)
{
    const size_t index = ticket == &request->first ? 0 : (size_t)(ticket - request->more.items) + 1;
    return index < request->more.count ? &request->more.items[index] : nullptr;
}

extern OPAL_HIDDEN struct opal_map profile_requests;

/* While there are any, completions have to be looked at. A timeline counts as one. */
extern OPAL_HIDDEN _Atomic int profile_unmatched_requests;

OPAL_INLINE uint64_t profile_request_handle(struct argument_array requests, int index)
{
    return (uintptr_t)ARGUMENT_HANDLE_AT(Request, MPI_Request, requests, index);
}

struct profile_request *profile_request_clear(uint64_t handle);

/* The emptied entry of a new request. Null without memory. */
OPAL_INLINE struct profile_request *profile_request_renew(uint64_t handle, int64_t made_ns)
{
    struct profile_request *request = opal_map_find(&profile_requests, 0, handle);
    if (OPAL_UNLIKELY(request == nullptr || request->is_special) &&
        (request = profile_request_clear(handle)) == nullptr) {
        return nullptr;
    }
    request->first.lane = nullptr;
    request->made_ns = made_ns;
    request->is_unknown = false;
    return request;
}

void profile_request_add_more(struct profile_request *request, struct profile_ticket ticket);

OPAL_INLINE void profile_request_add(struct profile_request *request, struct cause_lane *lane)
{
    const struct profile_ticket ticket = {
        .lane = lane, .key = lane->key, .number = lane->number, .insertions = lane->insertions};
    if (OPAL_LIKELY(request->first.lane == nullptr)) {
        request->first = ticket;
    } else {
        profile_request_add_more(request, ticket);
    }
}

/* The lane of a message on a communicator; null if it has none. */
OPAL_INLINE struct cause_lane *profile_lane_of(struct comm *comm, struct event_message message,
                                               enum cause_direction direction)
{
    const struct profile_team *team = profile_team_of(comm);
    return OPAL_LIKELY(team != nullptr)
               ? profile_lane_to(comm_world_rank(comm, message.rank),
                                 profile_class_of(team, message.tag), direction)
               : nullptr;
}

void profile_request_set_persistent(struct profile_request *request, int64_t bytes, int peer);

/* After that, if it is persistent. */
void profile_request_set_wild(struct profile_request *request, struct comm *comm,
                              int64_t posted_ns);
void profile_request_set_partitioned(struct profile_request *request, struct comm *comm,
                                     struct event_message message, enum cause_direction direction,
                                     int64_t at_ns);

/* The ticket's number on its lane, as it is now. */
uint32_t profile_ticket_number(const struct profile_ticket *ticket);

/* These take the thread's `requests`. */

/* False without memory. */
bool profile_requests_make_room(struct profile_thread *thread, size_t count);

struct profile_completion {
    int64_t start_ns;
    bool wants_needs;
    int count;
    const void *indices; /* null for the first so many */
    const void *now;     /* the requests */
    enum binding binding;
    argument_word statuses;
};
void profile_requests_complete(struct profile_thread *thread,
                               const struct profile_completion *completion);

/* Takes the requests as they are now, too. Counts each message at the site, unless that is null. */
void profile_requests_start(struct profile_thread *thread, struct argument_array now, int64_t at_ns,
                            struct profile_site *site);

void profile_requests_ready(const struct profile_thread *thread, int64_t at_ns);
void profile_requests_cancel(const struct profile_thread *thread, MPI_Request handle);

#endif
