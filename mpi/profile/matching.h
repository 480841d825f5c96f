/* From a call's event to posts on lanes, and to what the call needed. Messages and plain
 * collectives are dealt with here, inlined; the rest is in matching.c. */
#ifndef MPI_PROFILE_MATCHING_H
#define MPI_PROFILE_MATCHING_H

#include "mpi/interpose/statuses.h"
#include "mpi/profile/process.h"
#include "mpi/profile/requests.h"
#include "mpi/profile/spin.h"

/* For lanes, teams and requests, where threads may be in MPI at once. */
extern OPAL_HIDDEN atomic_flag profile_matching_lock;

struct profile_matching {
    struct profile_thread *thread;
    struct profile_request *request; /* that the call has made; null if it is blocking */
    int64_t start_ns;
    enum event_form form;
    bool wants_needs;
};

/* The lane is null if the partner cannot be told. */
OPAL_INLINE void profile_match_lane(struct profile_matching matching, struct cause_lane *lane)
{
    if (OPAL_LIKELY(lane != NULL) && matching.form != EVENT_PERSISTENT) {
        profile_lane_post(lane, matching.start_ns, matching.thread);
    }
    if (matching.form != EVENT_BLOCKING) {
        if (OPAL_LIKELY(lane != NULL)) {
            profile_request_add(matching.request, lane);
        } else {
            matching.request->is_unknown = true;
        }
    } else if (OPAL_UNLIKELY(matching.wants_needs)) {
        if (lane != NULL) {
            profile_need(matching.thread, lane->key, lane->number);
        } else {
            matching.thread->has_unknown_needs = true;
        }
    }
}

OPAL_INLINE struct cause_lane *profile_recall_lane(const struct event *event, struct comm *comm,
                                                   struct event_message message,
                                                   enum cause_direction direction)
{
    struct event_recalled *last = &event->memo->messages[direction];
    const bool is_of_memo = event->memo->comm_state == comm;
    if (OPAL_LIKELY(is_of_memo && last->rank == message.rank && last->tag == message.tag &&
                    last->value != NULL)) {
        return last->value;
    }
    struct cause_lane *lane = profile_lane_of(comm, message, direction);
    if (OPAL_LIKELY(is_of_memo)) {
        *last = (struct event_recalled){.rank = message.rank, .tag = message.tag, .value = lane};
    }
    return lane;
}

/* Of a blocking receive or a probe that has found a message. */
OPAL_INLINE struct cause_lane *profile_lane_received_on(const struct event *event,
                                                        struct comm *comm)
{
    struct event_message message = event->receive;
    if (OPAL_UNLIKELY(event_is_wild(message.rank, message.tag))) {
        message = status_message(event->statuses.binding, *event->statuses.address, 0);
    }
    return message.exists ? profile_recall_lane(event, comm, message, CAUSE_RECEIVE) : NULL;
}

OPAL_INLINE void profile_match_peers(struct profile_matching matching, const struct event *event)
{
    if (event->send.exists) {
        profile_match_lane(matching, profile_recall_lane(event, comm_of(event, event->comm),
                                                         event->send, CAUSE_SEND));
    }
    if (!event->receive.exists) {
        return;
    }
    struct comm *comm = comm_of(event, event->comm);
    if (matching.form == EVENT_BLOCKING) {
        profile_match_lane(matching, profile_lane_received_on(event, comm));
    } else if (event_is_wild(event->receive.rank, event->receive.tag)) {
        profile_request_set_wild(matching.request, comm, matching.start_ns);
    } else {
        profile_match_lane(matching,
                           profile_recall_lane(event, comm, event->receive, CAUSE_RECEIVE));
    }
}

OPAL_INLINE void profile_match_probe(struct profile_matching matching, const struct event *event)
{
    if (OPAL_UNLIKELY(matching.wants_needs) && event->receive.exists) {
        const struct cause_lane *lane =
            profile_lane_received_on(event, comm_of(event, event->comm));
        if (lane != NULL) {
            profile_need(matching.thread, lane->key, lane->number + 1);
        } else {
            matching.thread->has_unknown_needs = true;
        }
    }
}

OPAL_INLINE void profile_match_completion(struct profile_matching matching,
                                          const struct event *event)
{
    /* Member by member: gcc would otherwise keep the whole event in memory, and clear it in each
     * call. */
    const struct profile_completion completion = {
        .start_ns = event->start_ns,
        .wants_needs = matching.wants_needs,
        .count = event->done_count,
        .indices = event->done.items,
        .now = event->requests.items,
        .binding = event->requests.binding,
        .statuses = event->status_count > 0 ? *event->statuses.address : 0};
    profile_requests_complete(matching.thread, &completion);
}

/* Returns the call's bytes. It takes a copy, so that the compiler can keep the event in registers.
 */
int64_t profile_match_rest(struct profile_matching matching, struct event copy, bool is_counted);

OPAL_INLINE void profile_match_locked(struct profile_matching matching, struct event *event,
                                      bool is_counted)
{
    if (event->form != EVENT_BLOCKING) {
        matching.request =
            profile_request_renew(profile_request_handle(event->new_request, 0), event->end_ns);
        if (OPAL_UNLIKELY(matching.request == NULL)) {
            return;
        }
    }
    if (event->form == EVENT_PERSISTENT) {
        profile_request_set_persistent(matching.request, event->bytes, event->peer);
        event->bytes = -1;
    }
    if (event->partners == EVENT_PEERS) {
        profile_match_peers(matching, event);
    } else if (event->partners == EVENT_PROBED_PEER) {
        profile_match_probe(matching, event);
    } else if (event->partners == EVENT_COMPLETES) {
        profile_match_completion(matching, event);
    } else if (event->partners == EVENT_MEMBERS && event->made_kind == EVENT_NO_OBJECT &&
               event->form != EVENT_PERSISTENT) {
        const struct profile_team *team = profile_team_of(comm_of(event, event->comm));
        profile_match_lane(matching, OPAL_LIKELY(team != NULL) ? team->lane : NULL);
    } else if (event->partners != EVENT_NOBODY) {
        event->bytes = profile_match_rest(matching, *event, is_counted);
    }
}

/* For a call that has succeeded, and is no poll that found nothing. */
OPAL_INLINE void profile_match(struct profile_thread *thread, struct event *event, bool wants_needs,
                               bool is_counted)
{
    if ((event->partners == EVENT_NOBODY && event->form == EVENT_BLOCKING) ||
        (event->partners == EVENT_COMPLETES &&
         OPAL_LIKELY(!wants_needs && OPAL_LOAD(profile_unmatched_requests) == 0))) {
        return;
    }
    const bool is_shared = profile.is_shared;
    if (OPAL_UNLIKELY(is_shared)) {
        spin_lock(&profile_matching_lock);
    }
    profile_match_locked((struct profile_matching){.thread = thread,
                                                   .start_ns = event->start_ns,
                                                   .form = event->form,
                                                   .wants_needs = wants_needs},
                         event, is_counted);
    if (OPAL_UNLIKELY(is_shared)) {
        spin_unlock(&profile_matching_lock);
    }
}

/* Before a call: it will overwrite its requests, and may be told to ignore statuses that say who
 * sent a message. */
OPAL_INLINE void profile_match_prepare(struct profile_thread *thread, const struct event *event)
{
    if (event->partners >= EVENT_COMPLETES) {
        const size_t count = event->request_count > 0 && event->requests.items != NULL
                                 ? (size_t)event->request_count
                                 : 0;
        const bool has_room = OPAL_LIKELY(count <= thread->requests.any.room) ||
                              cause_list_reserve(&thread->requests.any, count, sizeof(uint64_t));
        uint64_t *handles = thread->requests.items;
        thread->requests.count = has_room ? count : 0;
        for (size_t i = 0; has_room && i < count; i++) {
            handles[i] = profile_request_handle(event->requests, (int)i);
        }
    }
    const size_t count = (size_t)event->status_count;
    if (event->status_count > 0 &&
        (event->partners != EVENT_COMPLETES || OPAL_LOAD(profile_unmatched_requests) > 0) &&
        statuses_may_be_replaced(event->statuses.binding, *event->statuses.address) &&
        (OPAL_LIKELY(count <= thread->statuses.room) ||
         cause_list_reserve(&thread->statuses, count, STATUS_LARGEST_SIZE))) {
        *event->statuses.address = (argument_word)thread->statuses.items;
    }
}

#endif
