#include "tools/result/comparison.h"

#define RECORD struct comparison_row
static const struct field row_fields[] = {
    {FIELD(collective, TEXT), .heading = "collective", .traits = FIELD_REQUIRED},
    {FIELD(ranks, NUMBER), .heading = "ranks", .unit = OPAL_COUNT},
    {FIELD(bytes, NUMBER), .heading = "size", .unit = OPAL_BYTES},
    {FIELD(a_s, NUMBER), .heading = "A", .unit = OPAL_SECONDS},
    {FIELD(b_s, NUMBER), .heading = "B", .unit = OPAL_SECONDS},
    {FIELD(ratio, NUMBER), .heading = "B/A", .unit = OPAL_PLAIN, .traits = FIELD_REQUIRED},
    {FIELD(ratio_low, NUMBER), .heading = "from", .unit = OPAL_PLAIN},
    {FIELD(ratio_high, NUMBER), .heading = "to", .unit = OPAL_PLAIN},
    {FIELD(verdict, TEXT), .heading = "B is", .traits = FIELD_REQUIRED},
    FIELDS_END,
};
const struct record comparison_row_record = {sizeof(RECORD), row_fields};
#undef RECORD

#define COLUMN(member, title, measure)                                                             \
    {FIELD(member, NUMBER), .heading = title, .unit = OPAL_##measure, .traits = FIELD_CSV}

#define RECORD struct comparison_run
static const struct field run_fields[] = {
    {FIELD(run, TEXT), .heading = "run"},
    COLUMN(ranks, "ranks", COUNT),
    COLUMN(run_s, "run time", SECONDS),
    COLUMN(speedup, "speed-up", RATE),
    COLUMN(ideal_speedup, nullptr, RATE),
    COLUMN(scaling_efficiency, "of ideal", SHARE),
    COLUMN(outside_s, "outside MPI", SECONDS),
    COLUMN(mpi_s, "in MPI", SECONDS),
    COLUMN(communicating_s, nullptr, SECONDS),
    COLUMN(wait_s, "waiting", SECONDS),
    COLUMN(undecided_s, nullptr, SECONDS),
    COLUMN(parallel_efficiency, "efficiency", SHARE),
    COLUMN(load_balance, "load balance", SHARE),
    COLUMN(communication_efficiency, nullptr, SHARE),
    COLUMN(gain_s, nullptr, SECONDS),
    COLUMN(lost_s, "lost", SECONDS),
    {FIELD(lost_in, TEXT), .heading = "most of that"},
    COLUMN(launches, nullptr, COUNT),
    {FIELD(file, TEXT), .traits = FIELD_CSV},
    {FIELD(label, TEXT), .traits = FIELD_CSV},
    {FIELD(command, TEXT)},
    {FIELD(finding, TEXT)},
    {FIELD(caveat, TEXT)},
    FIELDS_END,
};
const struct record comparison_run_record = {sizeof(RECORD), run_fields};
#undef RECORD

#define RECORD struct comparison_change
static const struct field change_fields[] = {
    {FIELD(kind, TEXT), .traits = FIELD_CSV | FIELD_REQUIRED},
    COLUMN(change_s, "change", SECONDS),
    COLUMN(a_s, "A", SECONDS),
    COLUMN(b_s, "B", SECONDS),
    COLUMN(a_wait_s, "A waiting", SECONDS),
    COLUMN(b_wait_s, "B waiting", SECONDS),
    COLUMN(most_change_s, "most, change", SECONDS),
    COLUMN(a_most_s, "A most", SECONDS),
    COLUMN(b_most_s, "B most", SECONDS),
    COLUMN(a_count, nullptr, COUNT),
    COLUMN(b_count, nullptr, COUNT),
    {FIELD(name, TEXT), .heading = "what"},
    {FIELD(was, TEXT), .heading = "in A at"},
    FIELDS_END,
};
const struct record comparison_change_record = {sizeof(RECORD), change_fields};
#undef RECORD

#define RECORD struct comparison
static const struct field comparison_fields[] = {
    {FIELD(gate, TEXT)},
    {FIELD(finding, TEXT)},
    {FIELD(scaling, TEXT)},
    {FIELD(runs, ROWS), .record = &comparison_run_record},
    {FIELD(changes, ROWS), .record = &comparison_change_record},
    {FIELD(results, ROWS), .record = &comparison_row_record, .traits = FIELD_REQUIRED},
    FIELDS_END};
const struct record comparison_record = {sizeof(RECORD), comparison_fields};
