/* What the user asked of `wtime bench`. */
#ifndef MPI_BENCH_SETTINGS_H
#define MPI_BENCH_SETTINGS_H

#include <limits.h>
#include <stdbool.h>

#include "mpi/bench/call.h"
#include "mpi/wtime_mpi.h"
#include "opal/text/escape.h"

enum {
    BENCH_MOST_ITEMS = 256 /* in any list that is typed */
};

struct bench_settings {
    struct bench_choice choices[BENCH_MOST_ITEMS];
    size_t choice_count;
    int64_t sizes[BENCH_MOST_ITEMS];
    size_t size_count;
    bool sizes_are_listed;
    int64_t rank_counts[BENCH_MOST_ITEMS];
    size_t rank_count_count;
    wtime_measure_options sampling;
    struct bench_type type; /* with no name, each operation takes its usual one */
    struct bench_reduction reduction;
    int64_t root;
    int64_t late_rank;
    double delay_s;
    bool checks;
    bool is_cold;
    enum opal_format format;
    bool has_format;
    const char *output; /* null, or `path` */
    char path[PATH_MAX];
    const char *label;
    bool is_quiet;
};

#endif
