/* What the user asked of `wtime bench`. */
#ifndef MPI_BENCH_SETTINGS_H
#define MPI_BENCH_SETTINGS_H

#include <limits.h>

#include "mpi/bench/call.h"
#include "mpi/bench/series.h"
#include "mpi/wtime_mpi.h"
#include "opal/text/escape.h"
#include "tools/report/osu_table.h"

enum {
    BENCH_MOST_DIMENSIONS = 6,
    BENCH_MOST_MESSAGES = 1 << 16, /* in a window */
};

struct bench_settings {
    int world_size;
    struct bench_choice choices[BENCH_MOST_ITEMS];
    size_t choice_count;
    struct bench_series sizes;
    bool has_sizes;     /* the user gave them, so they are refused if they do not fit, not cut */
    double room_bytes;  /* what one rank's buffers may take if the sizes are the default ones */
    double limit_bytes; /* OSU's -M, which cuts any sizes; 0 for none */
    struct bench_series rank_counts;
    struct bench_series pair_counts; /* empty if each operation takes its usual number */
    wtime_measure_options sampling;
    bool has_effort;        /* the user gave --time or --precision */
    bool needs_all_passes;  /* no pass may be skipped, since rows are compared pass by pass */
    struct bench_type type; /* with no name, each operation takes its usual one */
    struct bench_reduction reduction;
    int64_t root;
    bool rotates;
    bool is_in_place;
    int64_t groups;
    int64_t window;
    int64_t dimensions;
    int64_t late_rank;
    double delay_s;
    bool checks;
    bool is_cold;

    enum opal_format format;
    bool has_format;
    bool has_osu_name;
    bool prints_osu; /* in place of a table */
    struct osu_columns osu;
    bool shows_histograms;
    const char *output; /* null, or `path` */
    char path[PATH_MAX];
    const char *label;
    bool is_quiet;
};

#endif
