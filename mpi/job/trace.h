/* A timeline: the records that a rank sends to the reporter, and the parts of the Trace Event
 * format that both of them write. All of it is safe in signal handlers.
 *
 * A rank sends its figures as JSON and a NUL byte, and then records. Each is a byte with its enum
 * trace_record, and then its struct. The text of a span or a label follows that, and ends in NUL.
 */
#ifndef MPI_JOB_TRACE_H
#define MPI_JOB_TRACE_H

#include <string.h>

#include "opal/text/writer.h"

enum trace_record {
    TRACE_SPAN,
    TRACE_MESSAGE,
    TRACE_LABEL, /* the rank's last */
};

/* A call or a region. */
struct trace_span {
    int64_t start_ns;
    int64_t end_ns;
    int64_t bytes; /* that the rank supplies; negative if it has none */
    int32_t index; /* by which messages refer to it; negative if it has not ended */
    int32_t site;  /* its id in the rank's figures; negative for a region */
    int32_t root;  /* negative if it has none */
    int32_t thread;
};

enum trace_role {
    TRACE_MOVES,    /* the span starts this send, or completes this receive */
    TRACE_MENTIONS, /* it only has to do with that peer, as an MPI_Irecv has */
    TRACE_TOTAL,    /* no span: `number` is how many such messages there were in all */
};

/* One end of a message. */
struct trace_message {
    uint64_t lane;   /* its key; see mpi/cause/lane.h */
    int64_t bytes;   /* only of a send */
    int64_t order;   /* greater for one that was posted later */
    uint32_t number; /* among those with its lane, communicator and tag, as sends start or receives
                        complete */
    uint32_t comm;   /* the same on all of the communicator's ranks */
    int32_t tag;
    int32_t span;
    int32_t role; /* enum trace_role */
    int32_t unused;
};

static inline uint64_t trace_envelope_key(const struct trace_message *message)
{
    return (uint64_t)message->comm << 32 | (uint32_t)message->tag;
}

struct trace_label {
    int64_t left_out;
    int64_t full_at_ns;
    int64_t clock_error_ns; /* negative if the rank has no global clock */
};

/* The text may be null. */
static inline void trace_put_record(struct opal_writer *out, char kind, const void *record,
                                    size_t size, const char *text)
{
    opal_put_bytes(out, &kind, 1);
    opal_put_bytes(out, record, size);
    opal_put_bytes(out, text, text != nullptr ? strlen(text) + 1 : 0);
}

#define TRACE_OPENING "{\"traceEvents\":[\n"

/* Leaves the event's object open. */
static inline void trace_begin_event(struct opal_writer *out, const char *phase, const char *name,
                                     int rank, int thread, int64_t at_ns)
{
    opal_put_open(out, nullptr, "{");
    opal_put_text(out, "ph", phase);
    opal_put_text(out, "name", name);
    opal_put_count(out, "pid", rank);
    opal_put_count(out, "tid", thread);
    opal_put_decimal(out, "ts", at_ns, 3);
}

/* Leaves both the event's object and its arguments open. */
static inline void trace_begin_span(struct opal_writer *out, const char *name, int rank,
                                    const struct trace_span *span)
{
    trace_begin_event(out, "X", name, rank, span->thread, span->start_ns);
    opal_put_decimal(out, "dur", span->end_ns - span->start_ns, 3);
    opal_put_text(out, "cat", span->site < 0 ? "region" : "mpi");
    opal_put(out, ",\"args\":{");
    if (span->bytes >= 0) {
        opal_put_count(out, "bytes", span->bytes);
    }
    if (span->root >= 0) {
        opal_put_count(out, "root", span->root);
    }
}

static inline void trace_put_label(struct opal_writer *out, const char *name, int rank,
                                   const struct trace_label *label)
{
    if (label->left_out > 0) {
        trace_begin_event(out, "i", "the timeline is full: events are left out from here on", rank,
                          0, label->full_at_ns);
        opal_put(out, "}");
    }
    trace_begin_event(out, "M", "process_name", rank, 0, 0);
    opal_put(out, ",\"args\":{");
    opal_put_text(out, "name", name);
    opal_put_count(out, "left_out", label->left_out);
    if (label->clock_error_ns >= 0) {
        opal_put_seconds(out, "clock_error_s", label->clock_error_ns);
    }
    opal_put(out, "}}");
}

static inline void trace_put_closing(struct opal_writer *out, int64_t left_out,
                                     bool has_global_clock, bool is_complete)
{
    opal_put(out, "\n]");
    opal_put_text(out, "displayTimeUnit", "ns");
    opal_put_count(out, "format", 1);
    opal_put_text(out, "kind", "timeline");
    opal_put_flag(out, "global_clock", has_global_clock);
    opal_put_flag(out, "complete", is_complete);
    opal_put_count(out, "left_out", left_out);
    opal_put(out, "}\n");
    opal_writer_flush(out);
}

#endif
