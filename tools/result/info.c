#include "tools/result/info.h"

#define RECORD struct info_host
static const struct field host_fields[] = {
    {FIELD(name, TEXT), .heading = "Hosts of the job"},
    {FIELD(first_rank, NUMBER), .heading = "first rank", .unit = OPAL_COUNT},
    {FIELD(offset_s, NUMBER), .heading = "offset", .unit = OPAL_SECONDS, .traits = FIELD_PRECISE},
    {FIELD(drift_ppm, NUMBER), .heading = "drift, ppm", .unit = OPAL_PLAIN},
    {FIELD(error_s, NUMBER), .heading = "error bound", .unit = OPAL_SECONDS},
    FIELDS_END,
};
const struct record info_host_record = {sizeof(RECORD), host_fields};
#undef RECORD

#define RECORD struct info_check
static const struct field check_fields[] = {
    {FIELD(passed, FLAG), .heading = "passed"},
    {FIELD(reads, NUMBER), .heading = "reads", .unit = OPAL_COUNT},
    {FIELD(backward_steps, NUMBER), .heading = "steps backwards", .unit = OPAL_COUNT},
    {FIELD(worst_deviation_s, NUMBER), .heading = "worst deviation", .unit = OPAL_SECONDS},
    FIELDS_END,
};
const struct record info_check_record = {sizeof(RECORD), check_fields};
#undef RECORD

#define RECORD struct info_clock
static const struct field clock_fields[] = {
    {FIELD(name, TEXT), .heading = "Clocks compared"},
    {FIELD(cost_s, NUMBER), .heading = "cost", .unit = OPAL_SECONDS},
    {FIELD(resolution_s, NUMBER), .heading = "observed resolution", .unit = OPAL_SECONDS,
     .traits = FIELD_ALWAYS},
    FIELDS_END,
};
const struct record info_clock_record = {sizeof(RECORD), clock_fields};
#undef RECORD

#define RECORD struct info
static const struct field info_fields[] = {
    {FIELD(hosts, ROWS), .record = &info_host_record},
    {FIELD(self_check, OBJECT), .record = &info_check_record},
    {FIELD(clocks, ROWS), .record = &info_clock_record, .traits = FIELD_REQUIRED},
    FIELDS_END,
};
const struct record info_record = {sizeof(RECORD), info_fields};
