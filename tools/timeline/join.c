/* MPI gives the nth message of a communicator and a tag to the nth receive that was posted for it.
 * That can be counted on only among the messages of a lane that both ranks have recorded, since
 * either may have paused, or run out of room. */
#include <stdlib.h>

#include "mpi/cause/lane.h"
#include "tools/timeline/timeline.h"

/* The two ends of a lane are equal in this: the sender, and the lane's key there. */
struct channel {
    int sender;
    uint64_t key;
};

static bool is_send(const struct timeline_message *message)
{
    return cause_direction_of(message->own.lane) == CAUSE_SEND;
}

static struct channel channel_of(const struct timeline_message *message)
{
    return is_send(message)
               ? (struct channel){.sender = message->rank, .key = message->own.lane}
               : (struct channel){.sender = cause_peer_of(message->own.lane),
                                  .key = cause_facing_key(message->own.lane, message->rank)};
}

static int order_of_words(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

static int by_channel(const struct timeline_message *a, const struct timeline_message *b)
{
    const int order = order_of(channel_of(a).sender, channel_of(b).sender);
    return order != 0 ? order : order_of_words(channel_of(a).key, channel_of(b).key);
}

static int by_number(const void *left, const void *right)
{
    const struct timeline_message *a = *(struct timeline_message *const *)left;
    const struct timeline_message *b = *(struct timeline_message *const *)right;
    const int order = by_channel(a, b);
    return order != 0 ? order : order_of(a->own.number, b->own.number);
}

static int by_envelope(const struct timeline_message *a, const struct timeline_message *b)
{
    int order = by_channel(a, b);
    order = order != 0 ? order : order_of(a->own.comm, b->own.comm);
    return order != 0 ? order : order_of(a->own.tag, b->own.tag);
}

static int by_envelope_as_posted(const void *left, const void *right)
{
    const struct timeline_message *a = *(struct timeline_message *const *)left;
    const struct timeline_message *b = *(struct timeline_message *const *)right;
    const int order = by_envelope(a, b);
    return order != 0 ? order : order_of((double)a->own.order, (double)b->own.order);
}

/* If not, one side has moved messages that wtime did not see, and the numbers mean nothing. */
static bool have_ends_agreed(const struct timeline *timeline,
                             const struct timeline_message *message)
{
    const uint64_t lane = message->own.lane;
    const uint32_t *own = opal_map_find(&timeline->totals, (uint64_t)message->rank, lane);
    const uint32_t *other = opal_map_find(&timeline->totals, (uint64_t)cause_peer_of(lane),
                                          cause_facing_key(lane, message->rank));
    return own != NULL && other != NULL && *own == *other;
}

typedef LIST_OF(struct timeline_message *) end_list;

/* Sorts both lists, and keeps only the ends that `match` pairs up, each at its partner's index. */
static void keep_pairs(end_list *sends, end_list *receives, int (*sort)(const void *, const void *),
                       int (*match)(const void *, const void *))
{
    size_t pairs = 0;
    LIST_SORT(*sends, sort);
    LIST_SORT(*receives, sort);
    for (size_t send = 0, receive = 0; send < sends->count && receive < receives->count;) {
        const int order = match(&sends->items[send], &receives->items[receive]);
        if (order == 0) {
            sends->items[pairs] = sends->items[send];
            receives->items[pairs++] = receives->items[receive];
        }
        send += order <= 0;
        receive += order >= 0;
    }
    sends->count = receives->count = pairs;
}

static int by_envelope_alone(const void *left, const void *right)
{
    return by_envelope(*(struct timeline_message *const *)left,
                       *(struct timeline_message *const *)right);
}

static int by_span(const void *left, const void *right)
{
    const struct timeline_message *a = left;
    const struct timeline_message *b = right;
    const int order = order_of_words(a->span, b->span);
    return order != 0 ? order : order_of(cause_peer_of(a->own.lane), cause_peer_of(b->own.lane));
}

void timeline_join(struct timeline *timeline)
{
    end_list sends = {0};
    end_list receives = {0};
    LIST_EACH (message, timeline->messages) {
        if (message->own.role == TRACE_MOVES && have_ends_agreed(timeline, message)) {
            end_list *ends = is_send(message) ? &sends : &receives;
            *LIST_ADD(*ends) = message;
        }
    }
    keep_pairs(&sends, &receives, by_number, by_number);
    keep_pairs(&sends, &receives, by_envelope_as_posted, by_envelope_alone);
    for (size_t i = 0; i < sends.count; i++) {
        receives.items[i]->has_send = true;
        receives.items[i]->send_span = sends.items[i]->span;
        receives.items[i]->own.bytes = sends.items[i]->own.bytes;
    }
    free(sends.items);
    free(receives.items);
    LIST_SORT(timeline->messages, by_span);
}
