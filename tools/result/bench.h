/* What `wtime bench` measured. docs/file-formats.md explains the fields. */
#ifndef TOOLS_RESULT_BENCH_H
#define TOOLS_RESULT_BENCH_H

#include "tools/result/record.h"

enum {
    BENCH_BUCKETS_TO_DOUBLE = 4 /* in a histogram */
};

struct bench_row {
    char *file; /* set where the rows of several results are shown together */
    char *collective;
    double ranks;
    double bytes;
    double median_s;
    double ci_low_s;
    double ci_high_s;
    double min_s;
    double mean_s;
    double p1_s;
    double p10_s;
    double p90_s;
    double p99_s;
    double max_s;
    double mean_local_s;
    double min_local_s;
    double max_local_s;
    double megabytes_per_s;
    double megabytes_low_per_s;
    double megabytes_high_per_s;
    double messages_per_s;
    double samples;
    double passes;
    double dropped;
    double slowest_rank;
    double slowest_share;
    double overlap;
    double post_s;
    double work_s;
    double wait_s;
    double clock_error_s;
    double start_skew_s;
    char *datatype;
    char *op;
    enum flag converged;
    enum flag disturbed;
    enum flag resolved;
    char *marks;
    number_list rank_mean_s;
    number_list rank_last;
    number_list bucket_s;
    number_list bucket_samples;
    enum flag complete; /* that of its result, for CSV */
};
typedef LIST_OF(struct bench_row) bench_row_list;

struct bench_conditions {
    double precision;
    double budget_s;
    double root;
    enum flag rotating_root;
    enum flag in_place;
    double groups;
    double window;
    double dims;
    enum flag checked;
    enum flag cold;
    double late_rank;
    double delay_s;
};

struct bench_rank {
    double rank;
    char *host;
    char *binding;
};

struct bench {
    struct bench_conditions settings;
    enum flag complete;
    text_list left_out;
    bench_row_list results;
    LIST_OF(struct bench_rank) ranks;
};

extern const struct record bench_record;
extern const struct record bench_row_record;
extern const struct record bench_rank_record;

#endif
