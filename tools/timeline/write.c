#include "mpi/cause/lane.h"
#include "opal/base/arithmetic.h"
#include "tools/timeline/timeline.h"

/* The messages of one span, in the order of their peers. */
struct messages {
    const struct timeline_message *items;
    size_t count;
};

static FILE *destination;

static void append(const char *bytes, size_t size)
{
    fwrite(bytes, 1, size, destination);
}

static int peer_of(const struct timeline_message *message)
{
    return cause_peer_of(message->own.lane);
}

static void put_peers(struct opal_writer *out, struct messages messages)
{
    if (peer_of(messages.items) == peer_of(&messages.items[messages.count - 1])) {
        opal_put_count(out, "peer", peer_of(messages.items));
        return;
    }
    opal_put(out, ",\"peers\":[");
    LIST_EACH (message, messages) {
        if (message == messages.items || peer_of(message) != peer_of(message - 1)) {
            opal_put_count(out, nullptr, peer_of(message));
        }
    }
    opal_put(out, "]");
}

/* The sum is known only if all the sends have been found. */
static void put_received_bytes(struct opal_writer *out, struct messages messages)
{
    int64_t bytes = -1;
    LIST_EACH (message, messages) {
        if (message->own.role == TRACE_MOVES &&
            cause_direction_of(message->own.lane) == CAUSE_RECEIVE) {
            if (message->own.bytes < 0) {
                return;
            }
            bytes = OPAL_MAX(bytes, 0) + message->own.bytes;
        }
    }
    if (bytes >= 0) {
        opal_put_count(out, "received_bytes", bytes);
    }
}

/* A viewer ties each end of an arrow to the span that has its time, so the ends lie just inside. */
static void put_arrow(struct opal_writer *out, const struct timeline *timeline,
                      const struct timeline_message *receive)
{
    const struct trace_span *from = &timeline->spans.items[receive->send_span].own;
    const struct trace_span *to = &timeline->spans.items[receive->span].own;
    const int64_t id = receive - timeline->messages.items;
    const int64_t sent_ns = OPAL_MIN(from->start_ns + 1, from->end_ns);
    const int64_t received_ns = OPAL_MAX(to->end_ns - 1, to->start_ns);
    /* The clocks' error can make a message seem to arrive before it left. No viewer draws that. */
    if (received_ns <= sent_ns) {
        return;
    }
    for (int is_end = 0; is_end < 2; is_end++) {
        trace_begin_event(out, is_end ? "f" : "s", "message",
                          is_end ? receive->rank : peer_of(receive),
                          is_end ? to->thread : from->thread, is_end ? received_ns : sent_ns);
        opal_put_text(out, "cat", "message");
        opal_put_count(out, "id", id);
        opal_put(out, is_end ? ",\"bp\":\"e\"}" : "}");
    }
}

static void put_span(struct opal_writer *out, const struct timeline *timeline, int rank,
                     const struct timeline_span *span, struct messages messages)
{
    trace_begin_span(out, span->name, rank, &span->own);
    if (span->own.site >= 0) {
        opal_put_text(out, "site", span->site != nullptr ? span->site : "unknown");
    }
    if (messages.count > 0) {
        put_peers(out, messages);
        put_received_bytes(out, messages);
    }
    opal_put(out, "}}");
    LIST_EACH (message, messages) {
        if (message->has_send) {
            put_arrow(out, timeline, message);
        }
    }
}

int64_t timeline_write(const struct timeline *timeline, FILE *stream)
{
    struct opal_writer out = {.sink = append};
    int64_t left_out = 0;
    size_t span = 0;
    size_t next = 0;
    destination = stream;
    opal_put(&out, TRACE_OPENING);
    out.last = '[';
    LIST_EACH (rank, timeline->ranks) {
        for (; span < rank->end_of_spans; span++) {
            struct messages own = {};
            for (; next < timeline->messages.count && timeline->messages.items[next].span == span;
                 next++) {
                own.items = own.count++ == 0 ? &timeline->messages.items[next] : own.items;
            }
            put_span(&out, timeline, rank->rank, &timeline->spans.items[span], own);
        }
        trace_put_label(&out, rank->name, rank->rank, &rank->label);
        left_out += rank->label.left_out;
    }
    trace_put_closing(&out, left_out, timeline->ranks.items->label.clock_error_ns >= 0, true);
    return left_out;
}
