/* A job's timeline in the reporter: read from the ranks' records, joined by arrows, and written. */
#ifndef TOOLS_TIMELINE_TIMELINE_H
#define TOOLS_TIMELINE_TIMELINE_H

#include <stdio.h>

#include "mpi/job/trace.h"
#include "tools/base/map.h"

struct timeline_span {
    struct trace_span own;
    const char *name; /* the timeline owns both texts */
    const char *site; /* null for a region */
};

struct timeline_message {
    struct trace_message own;
    size_t span; /* its index in the timeline's spans */
    int rank;
    bool has_send; /* it is a receive, and its send has been found */
    size_t send_span;
};

struct timeline_rank {
    int rank;
    const char *name;
    struct trace_label label;
    size_t end_of_spans;
};

/* Starts zeroed. */
struct timeline {
    LIST_OF(struct timeline_rank) ranks;
    LIST_OF(struct timeline_span) spans; /* rank after rank */
    LIST_OF(struct timeline_message) messages;
    struct opal_map totals; /* of uint32_t, by a hash of rank and lane, and by trace_envelope_key */
    struct opal_map texts;
};

/* False if the stream breaks off, or is not what mpi/job/trace.h describes. */
bool timeline_read(struct timeline *timeline, FILE *stream);

/* Finds each receive's send, and gives it the bytes of that. Leaves the messages in
 * the order of their spans. */
void timeline_join(struct timeline *timeline);

/* Returns how many events the ranks have left out. */
int64_t timeline_write(const struct timeline *timeline, FILE *stream);

void timeline_free(struct timeline *timeline);

#endif
