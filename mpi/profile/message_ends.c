#include "mpi/profile/message_ends.h"

#include "mpi/profile/timeline.h"

/* The messages of one peer, direction, communicator and tag. A lane's own number will not do: it is
 * for several tags, and counts receives as they are posted, though one may yet be cancelled. */
struct envelope {
    struct trace_message total;
    int64_t last_orders[2]; /* of those that were left out of the timeline, and of those in it */
    bool is_tangled;
};

static struct opal_map envelopes;
static int64_t posts;

/* Null once a program has used more envelopes than the timeline has room for messages. */
static struct envelope *envelope_of(const struct trace_message *message)
{
    const uint64_t key = trace_envelope_key(message);
    struct envelope *envelope = opal_map_find(&envelopes, message->lane, key);
    if (envelope == nullptr && (int64_t)envelopes.count < profile_timeline_room_for_messages()) {
        envelope = opal_map_add(&envelopes, message->lane, key, sizeof *envelope, nullptr);
    }
    return envelope;
}

static void move(struct trace_message message)
{
    struct envelope *envelope = envelope_of(&message);
    message.number = envelope != nullptr ? envelope->total.number + 1 : 0;
    message.role = TRACE_MOVES;
    const bool is_kept = profile_timeline_add_message(message);
    if (envelope != nullptr) {
        envelope->total = message;
        envelope->total.role = TRACE_TOTAL;
        /* Receives may complete out of order. The reporter can sort them only if it has them all.
         */
        envelope->is_tangled |= message.order < envelope->last_orders[!is_kept];
        envelope->last_orders[is_kept] = OPAL_MAX(envelope->last_orders[is_kept], message.order);
    }
}

static void mention(uint64_t lane)
{
    profile_timeline_add_message((struct trace_message){.lane = lane, .role = TRACE_MENTIONS});
}

void message_ends_send(const struct cause_lane *lane, const struct profile_team *team, int tag,
                       int64_t bytes)
{
    if (lane != nullptr && team != nullptr) {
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
    if (lane != nullptr) {
        mention(lane->key);
    }
}

void message_ends_make(struct profile_request *request, bool is_for_peers, int64_t bytes)
{
    const struct profile_team *team = is_for_peers ? request->envelope.team : nullptr;
    request->shown =
        (struct profile_shown){.has_messages = team != nullptr,
                               .is_shared = request->shown.is_shared || request->shown.order != 0,
                               .comm = team != nullptr ? team->salt : 0,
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
        if (cause_direction_of(ticket->key) == CAUSE_RECEIVE) {
            move((struct trace_message){.lane = ticket->key,
                                        .bytes = -1,
                                        .order = order,
                                        .comm = request->shown.comm,
                                        .tag = request->shown.received_tag});
        } else if (!request->shown.is_shared) {
            mention(ticket->key);
        }
    }
}

void message_ends_put_totals(struct opal_writer *out)
{
    for (size_t i = 0; i < envelopes.capacity; i++) {
        const struct envelope *envelope = envelopes.slots[i].value;
        if (envelope != nullptr && !envelope->is_tangled) {
            trace_put_record(out, TRACE_MESSAGE, &envelope->total, sizeof envelope->total, nullptr);
        }
    }
}
