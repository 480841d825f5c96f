/* MPI gives the nth message of a sender, a communicator and a tag to the nth receive that was
 * posted for it. Either rank may have recorded only some of them, if it paused or ran out of room.
 */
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

static int by_envelope(const struct timeline_message *a, const struct timeline_message *b)
{
    int order = order_of(channel_of(a).sender, channel_of(b).sender);
    order = order != 0 ? order : order_of_words(channel_of(a).key, channel_of(b).key);
    return order != 0 ? order
                      : order_of_words(trace_envelope_key(&a->own), trace_envelope_key(&b->own));
}

static int by_number(const void *left, const void *right)
{
    const struct timeline_message *a = *(struct timeline_message *const *)left;
    const struct timeline_message *b = *(struct timeline_message *const *)right;
    const int order = by_envelope(a, b);
    return order != 0 ? order : order_of(a->own.number, b->own.number);
}

static int as_posted(const void *left, const void *right)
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
    const uint64_t key = trace_envelope_key(&message->own);
    const uint32_t *own =
        opal_map_find(&timeline->totals, opal_hash_mix((uint64_t)message->rank, lane), key);
    const uint32_t *other = opal_map_find(
        &timeline->totals,
        opal_hash_mix((uint64_t)cause_peer_of(lane), cause_facing_key(lane, message->rank)), key);
    return own != nullptr && other != nullptr && *own == *other;
}

typedef LIST_OF(struct timeline_message *) end_list;

/* A rank numbers its receives as they complete. This hands those numbers out in the order of
 * posting. */
static void renumber(end_list *receives)
{
    uint32_t *numbers = memory_allocate(receives->count, sizeof *numbers);
    LIST_SORT(*receives, by_number);
    for (size_t i = 0; i < receives->count; i++) {
        numbers[i] = receives->items[i]->own.number;
    }
    LIST_SORT(*receives, as_posted);
    for (size_t i = 0; i < receives->count; i++) {
        receives->items[i]->own.number = numbers[i];
    }
    free(numbers);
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
    end_list sends = {};
    end_list receives = {};
    LIST_EACH (message, timeline->messages) {
        if (message->own.role == TRACE_MOVES && have_ends_agreed(timeline, message)) {
            end_list *ends = is_send(message) ? &sends : &receives;
            *LIST_ADD(*ends) = message;
        }
    }
    renumber(&receives);
    LIST_SORT(sends, by_number);
    for (size_t send = 0, receive = 0; send < sends.count && receive < receives.count;) {
        const int order = by_number(&sends.items[send], &receives.items[receive]);
        if (order == 0) {
            receives.items[receive]->has_send = true;
            receives.items[receive]->send_span = sends.items[send]->span;
            receives.items[receive]->own.bytes = sends.items[send]->own.bytes;
        }
        send += order <= 0;
        receive += order >= 0;
    }
    free(sends.items);
    free(receives.items);
    LIST_SORT(timeline->messages, by_span);
}
