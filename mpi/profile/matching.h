/* From a call's event to posts on lanes, and to what the call needed. Messages and plain
 * collectives are dealt with here, inlined; the rest is in matching.c. */
#ifndef MPI_PROFILE_MATCHING_H
#define MPI_PROFILE_MATCHING_H

#include "mpi/interpose/statuses.h"
#include "mpi/profile/aiming.h"
#include "mpi/profile/message_ends.h"
#include "mpi/profile/spin.h"
#include "mpi/profile/timeline.h"

/* For lanes, teams and requests, where threads may be in MPI at once. */
extern OPAL_HIDDEN atomic_flag profile_matching_lock;

/* Takes that lock if it is needed, and returns whether it was. */
OPAL_INLINE bool profile_matching_begin(void)
{
    const bool is_shared = profile.is_shared;
    if (OPAL_UNLIKELY(is_shared)) {
        spin_lock(&profile_matching_lock);
    }
    return is_shared;
}

OPAL_INLINE void profile_matching_end(bool is_locked)
{
    if (OPAL_UNLIKELY(is_locked)) {
        spin_unlock(&profile_matching_lock);
    }
}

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
    if (OPAL_LIKELY(lane != nullptr) && matching.form != EVENT_PERSISTENT) {
        profile_lane_post(lane, matching.start_ns, matching.thread);
    }
    if (matching.form != EVENT_BLOCKING) {
        if (OPAL_LIKELY(lane != nullptr)) {
            profile_request_add(matching.request, lane);
        } else {
            matching.request->is_unknown = true;
        }
    } else if (OPAL_UNLIKELY(matching.wants_needs)) {
        if (lane != nullptr) {
            profile_need(matching.thread, lane->key, lane->number);
        } else {
            matching.thread->has_unknown_needs = true;
        }
    }
}

/* Of a blocking receive or a probe that has found a message. */
OPAL_INLINE struct cause_lane *profile_lane_received_on(const struct event *event)
{
    if (OPAL_LIKELY(!event_is_wild(event->receive.rank, event->receive.tag))) {
        return profile_aim_of(event)->lanes[CAUSE_RECEIVE];
    }
    const struct event_message message =
        status_message(event->statuses.binding, *event->statuses.address, 0);
    return message.exists ? profile_lane_of(comm_of(event, event->comm), message, CAUSE_RECEIVE)
                          : nullptr;
}

OPAL_INLINE void profile_match_peers(struct profile_matching matching, const struct event *event)
{
    const struct profile_aim *aim = profile_aim_of(event);
    if (event->send.exists) {
        profile_match_lane(matching, aim->lanes[CAUSE_SEND]);
    }
    if (!event->receive.exists) {
        return;
    }
    if (matching.form == EVENT_BLOCKING) {
        profile_match_lane(matching, profile_lane_received_on(event));
    } else if (aim->is_wild) {
        profile_request_set_wild(matching.request, comm_of(event, event->comm), matching.start_ns);
    } else {
        profile_match_lane(matching, aim->lanes[CAUSE_RECEIVE]);
    }
}

OPAL_INLINE void profile_match_team(struct profile_matching matching, const struct event *event,
                                    struct profile_team *team)
{
    if (OPAL_LIKELY(team != nullptr)) {
        profile_team_owning(team->lane)->last_call = profile_aim_of(event)->envelope.call;
    }
    profile_match_lane(matching, OPAL_LIKELY(team != nullptr) ? team->lane : nullptr);
}

OPAL_INLINE void profile_match_probe(struct profile_matching matching, const struct event *event)
{
    if (OPAL_UNLIKELY(matching.wants_needs) && event->receive.exists) {
        const struct cause_lane *lane = profile_lane_received_on(event);
        if (lane != nullptr) {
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

/* It takes a copy, so that the compiler can keep the event in registers. The site is null if the
 * call is not counted. */
void profile_match_rest(struct profile_matching matching, struct event copy,
                        struct profile_site *counted);

OPAL_INLINE void profile_show_messages(struct profile_matching matching, const struct event *event)
{
    const struct profile_aim *aim = profile_aim_of(event);
    profile_timeline_describe(event->bytes, event->root);
    if (event->form != EVENT_BLOCKING) {
        message_ends_make(matching.request,
                          event->partners == EVENT_PEERS || event->partners == EVENT_PARTITIONED,
                          event->bytes);
    } else if (event->partners == EVENT_PROBED_PEER && event->receive.exists) {
        message_ends_mention(profile_lane_received_on(event));
    } else if (event->partners == EVENT_PEERS) {
        if (event->send.exists) {
            message_ends_send(aim->lanes[CAUSE_SEND], aim->envelope.team,
                              aim->envelope.tags[CAUSE_SEND], event->bytes);
        }
        if (event->receive.exists) {
            message_ends_receive(
                profile_lane_received_on(event), aim->envelope.team,
                event->receive.tag >= 0
                    ? event->receive.tag
                    : status_message(event->statuses.binding, *event->statuses.address, 0).tag);
        }
    }
}

OPAL_INLINE void profile_match_locked(struct profile_matching matching, struct event *event,
                                      struct profile_site *counted)
{
    if (event->form != EVENT_BLOCKING) {
        matching.request =
            profile_request_renew(profile_request_handle(event->new_request, 0), event->end_ns);
        if (OPAL_UNLIKELY(matching.request == nullptr)) {
            return;
        }
        matching.request->envelope = profile_aim_of(event)->envelope;
    }
    if (event->form == EVENT_PERSISTENT) {
        profile_request_set_persistent(matching.request, event->bytes,
                                       event->send.exists ? profile_aim_of(event)->receiver : -1);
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
        profile_match_team(matching, event, profile_team_of(comm_of(event, event->comm)));
    } else if (event->partners != EVENT_NOBODY) {
        profile_match_rest(matching, *event, counted);
    }
    if (OPAL_UNLIKELY(profile_timeline_is_on)) {
        profile_show_messages(matching, event);
    }
}

/* For a call that has succeeded, and is no poll that found nothing. */
OPAL_INLINE void profile_match(struct profile_thread *thread, struct event *event, bool wants_needs,
                               struct profile_site *counted)
{
    if ((event->partners == EVENT_NOBODY && event->form == EVENT_BLOCKING) ||
        (event->partners == EVENT_COMPLETES &&
         OPAL_LIKELY(!wants_needs && OPAL_LOAD(profile_unmatched_requests) == 0))) {
        if (event->bytes >= 0 && OPAL_UNLIKELY(profile_timeline_is_on)) {
            profile_timeline_describe(event->bytes, -1);
        }
        return;
    }
    profile_complete_aim(event);
    const bool is_locked = profile_matching_begin();
    profile_match_locked((struct profile_matching){.thread = thread,
                                                   .start_ns = event->start_ns,
                                                   .form = event->form,
                                                   .wants_needs = wants_needs},
                         event, counted);
    profile_matching_end(is_locked);
}

/* Before a call. Saves its request handles, which MPI will overwrite. If the program ignores the
 * statuses and a wildcard's source is needed, it passes statuses of its own. */
OPAL_INLINE void profile_match_prepare(struct profile_thread *thread, const struct event *event)
{
    if (event->partners >= EVENT_COMPLETES) {
        const size_t count = event->request_count > 0 && event->requests.items != nullptr
                                 ? (size_t)event->request_count
                                 : 0;
        const bool has_room = OPAL_LIKELY(count <= thread->requests.any.room) ||
                              profile_requests_make_room(thread, count);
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
