/* The command line of `wtime bench`, of which `wtime tune` shares a part. */
#ifndef MPI_BENCH_OPTIONS_H
#define MPI_BENCH_OPTIONS_H

#include "mpi/bench/settings.h"

/* The options that have no letter. */
enum bench_option {
    BENCH_TIME = 256,
    BENCH_PRECISION,
    BENCH_OP,
    BENCH_ROOT,
    BENCH_COLD,
    BENCH_DELAY,
    BENCH_RANKS,
    BENCH_GROUPS,
    BENCH_DIMS,
    BENCH_HISTOGRAM,
    BENCH_FORMAT,
    BENCH_LABEL,
    BENCH_MPI,
    BENCH_OPTIONS_END,
};

void bench_set_defaults(struct bench_settings *settings, int world_size);

/* These return a command status. */
int bench_take_option(int option, const char *value, struct bench_settings *settings);
int bench_take_operands(char *const *operands, struct bench_settings *settings);
int bench_parse(int argc, char **argv, int world_size, struct bench_settings *settings);

#endif
