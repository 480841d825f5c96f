#include "tools/result/bench.h"

#define RECORD struct bench_row
static const struct field row_fields[] = {
    {FIELD(file, TEXT), .heading = "file", .traits = FIELD_UNSAVED},
    {FIELD(collective, TEXT), .heading = "collective", .traits = FIELD_REQUIRED},
    {FIELD(ranks, NUMBER), .heading = "ranks", .unit = OPAL_COUNT,
     .traits = FIELD_REQUIRED | FIELD_RANK},
    {FIELD(bytes, NUMBER), .heading = "size", .unit = OPAL_BYTES, .traits = FIELD_REQUIRED},
    {FIELD(megabytes_per_s, NUMBER), .heading = "MB/s", .unit = OPAL_RATE, .traits = FIELD_LATER},
    {FIELD(megabytes_low_per_s, NUMBER), .traits = FIELD_CSV | FIELD_LATER},
    {FIELD(megabytes_high_per_s, NUMBER), .traits = FIELD_CSV | FIELD_LATER},
    {FIELD(messages_per_s, NUMBER), .heading = "messages/s", .unit = OPAL_RATE,
     .traits = FIELD_LATER},
    {FIELD(median_s, NUMBER), .heading = "median", .unit = OPAL_SECONDS, .traits = FIELD_REQUIRED},
    {FIELD(ci_low_s, NUMBER), .heading = "95% from", .unit = OPAL_SECONDS,
     .traits = FIELD_REQUIRED},
    {FIELD(ci_high_s, NUMBER), .heading = "to", .unit = OPAL_SECONDS, .traits = FIELD_REQUIRED},
    {FIELD(min_s, NUMBER), .traits = FIELD_CSV},
    {FIELD(mean_s, NUMBER), .traits = FIELD_CSV},
    {FIELD(p1_s, NUMBER)},
    {FIELD(p10_s, NUMBER)},
    {FIELD(p90_s, NUMBER)},
    {FIELD(p99_s, NUMBER), .heading = "99%", .unit = OPAL_SECONDS},
    {FIELD(max_s, NUMBER), .heading = "greatest", .unit = OPAL_SECONDS, .traits = FIELD_LATER},
    {FIELD(mean_local_s, NUMBER), .heading = "local mean", .unit = OPAL_SECONDS},
    {FIELD(min_local_s, NUMBER)},
    {FIELD(max_local_s, NUMBER)},
    {FIELD(samples, NUMBER), .heading = "samples", .unit = OPAL_COUNT, .traits = FIELD_REQUIRED},
    {FIELD(passes, NUMBER), .traits = FIELD_CSV | FIELD_LATER},
    {FIELD(dropped, NUMBER), .traits = FIELD_CSV},
    {FIELD(slowest_rank, NUMBER), .heading = "last rank", .unit = OPAL_COUNT},
    {FIELD(slowest_share, NUMBER), .traits = FIELD_CSV},
    {FIELD(overlap, NUMBER), .heading = "overlap", .unit = OPAL_SHARE, .traits = FIELD_ALWAYS},
    {FIELD(post_s, NUMBER)},
    {FIELD(work_s, NUMBER)},
    {FIELD(wait_s, NUMBER)},
    {FIELD(clock_error_s, NUMBER), .traits = FIELD_CSV},
    {FIELD(start_skew_s, NUMBER), .traits = FIELD_CSV},
    {FIELD(datatype, TEXT), .traits = FIELD_CSV | FIELD_ALWAYS},
    {FIELD(op, TEXT), .traits = FIELD_CSV | FIELD_ALWAYS},
    {FIELD(converged, FLAG), .traits = FIELD_CSV},
    {FIELD(disturbed, FLAG), .traits = FIELD_CSV},
    {FIELD(resolved, FLAG), .traits = FIELD_CSV},
    {FIELD(marks, TEXT), .heading = "marks"},
    {FIELD(rank_mean_s, NUMBERS)},
    {FIELD(rank_last, NUMBERS)},
    {FIELD(bucket_s, NUMBERS)},
    {FIELD(bucket_samples, NUMBERS)},
    {FIELD(complete, FLAG), .traits = FIELD_UNSAVED | FIELD_CSV | FIELD_LATER},
    FIELDS_END,
};
const struct record bench_row_record = {sizeof(RECORD), row_fields};
#undef RECORD

#define RECORD struct bench_conditions
static const struct field condition_fields[] = {
    {FIELD(precision, NUMBER)},
    {FIELD(budget_s, NUMBER)},
    {FIELD(root, NUMBER)},
    {FIELD(checked, FLAG)},
    {FIELD(cold, FLAG)},
    {FIELD(late_rank, NUMBER)},
    {FIELD(delay_s, NUMBER)},
    {FIELD(rotating_root, FLAG)},
    {FIELD(in_place, FLAG)},
    {FIELD(groups, NUMBER)},
    {FIELD(window, NUMBER)},
    {FIELD(dims, NUMBER)},
    FIELDS_END,
};
static const struct record conditions_record = {sizeof(RECORD), condition_fields};
#undef RECORD

#define RECORD struct bench_rank
static const struct field rank_fields[] = {
    {FIELD(rank, NUMBER)}, {FIELD(host, TEXT)}, {FIELD(binding, TEXT)}, FIELDS_END};
const struct record bench_rank_record = {sizeof(RECORD), rank_fields};
#undef RECORD

#define RECORD struct bench
static const struct field bench_fields[] = {
    {FIELD(settings, OBJECT), .record = &conditions_record},
    {FIELD(complete, FLAG)},
    {FIELD(left_out, TEXTS)},
    {FIELD(results, ROWS), .record = &bench_row_record, .traits = FIELD_REQUIRED},
    {FIELD(ranks, ROWS), .record = &bench_rank_record},
    FIELDS_END,
};
const struct record bench_record = {sizeof(RECORD), bench_fields};
