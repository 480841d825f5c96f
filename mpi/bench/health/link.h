/* Latency and bandwidth between two ranks, in a time that is short however slow the link is. */
#ifndef MPI_BENCH_HEALTH_LINK_H
#define MPI_BENCH_HEALTH_LINK_H

#include <mpi.h>

enum {
    HEALTH_LINK_BYTES = 1 << 22
};

struct health_line {
    MPI_Comm comm;
    int peer;
    bool is_suspect;
    char *buffer; /* of HEALTH_LINK_BYTES */
    bool yields;  /* the two may be on one core */
};

struct health_direction {
    double latency_s;
    double megabytes_per_s;
};

/* One end measures what it sends, while the other answers. */
struct health_direction health_measure_link(const struct health_line *line);
void health_answer_link(const struct health_line *line);

#endif
