#include "mpi/profile/message_ends.h"

#include "mpi/profile/timeline.h"

/* A lane's own number will not do, since it counts receives as they are posted. Which message a
 * receive gets is known only when it completes, and it may be cancelled. */
static struct opal_map counts; /* of uint32_t, by the lane's key */
static int64_t posts;

static void move(struct trace_message message)
{
    uint32_t *count = opal_map_find(&counts, 0, message.lane);
    count = count != NULL ? count : opal_map_add(&counts, 0, message.lane, sizeof *count, NULL);
    if (count != NULL) {
        message.number = ++*count;
        message.role = TRACE_MOVES;
        profile_timeline_add_message(message);
    }
}

static void mention(uint64_t lane)
{
    profile_timeline_add_message((struct trace_message){.lane = lane, .role = TRACE_MENTIONS});
}

void message_ends_send(const struct cause_lane *lane, const struct profile_team *team, int tag,
                       int64_t bytes)
{
    if (lane != NULL && team != NULL) {
        move((struct trace_message){
            .lane = lane->key, .bytes = bytes, .order = ++posts, .comm = team->salt, .tag = tag});
    }
}

void message_ends_receive(const struct cause_lane *lane, const struct profile_team *team, int tag)
{
    message_ends_send(lane, team, tag, -1);
}

void message_ends_mention(const struct cause_lane *lane)
{
    if (lane != NULL) {
        mention(lane->key);
    }
}

void message_ends_make(struct profile_request *request, int64_t bytes)
{
    const struct profile_team *team = request->envelope.team;
    request->shown = (struct profile_shown){.has_messages = team != NULL,
                                            .comm = team != NULL ? team->salt : 0,
                                            .received_tag = request->envelope.tags[CAUSE_RECEIVE]};
    if (!request->is_persistent) {
        message_ends_start(request, bytes);
    }
}

void message_ends_start(struct profile_request *request, int64_t bytes)
{
    if (!request->shown.has_messages) {
        return;
    }
    request->shown.order = ++posts;
    PROFILE_EACH_TICKET (ticket, request) {
        if (cause_direction_of(ticket->key) == CAUSE_RECEIVE) {
            mention(ticket->key);
        } else {
            move((struct trace_message){.lane = ticket->key,
                                        .bytes = bytes,
                                        .order = request->shown.order,
                                        .comm = request->shown.comm,
                                        .tag = request->envelope.tags[CAUSE_SEND]});
        }
    }
}

void message_ends_complete(struct profile_request *request)
{
    const int64_t order = request->shown.order;
    request->shown.order = 0;
    PROFILE_EACH_TICKET (ticket, request) {
        if (order == 0 || ticket->number == 0) {
            continue;
        }
        if (cause_direction_of(ticket->key) == CAUSE_SEND) {
            mention(ticket->key);
        } else {
            move((struct trace_message){.lane = ticket->key,
                                        .bytes = -1,
                                        .order = order,
                                        .comm = request->shown.comm,
                                        .tag = request->shown.received_tag});
        }
    }
}

void message_ends_put_totals(struct opal_writer *out)
{
    for (size_t i = 0; i < counts.capacity; i++) {
        const uint32_t *count = counts.slots[i].value;
        if (count != NULL) {
            const struct trace_message total = {
                .lane = counts.slots[i].second, .number = *count, .role = TRACE_TOTAL};
            trace_put_record(out, TRACE_MESSAGE, &total, sizeof total, NULL);
        }
    }
}
