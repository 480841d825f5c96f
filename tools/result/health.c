#include "tools/result/health.h"

#define RECORD struct health_host
static const struct field host_fields[] = {
    {FIELD(name, TEXT), .heading = "host", .traits = FIELD_REQUIRED},
    {FIELD(cpu, TEXT), .traits = FIELD_CSV},
    {FIELD(first_rank, NUMBER), .traits = FIELD_CSV},
    {FIELD(ranks, NUMBER), .heading = "ranks", .unit = OPAL_COUNT},
    {FIELD(latency_s, NUMBER), .heading = "latency", .unit = OPAL_SECONDS},
    {FIELD(megabytes_per_s, NUMBER), .heading = "MB/s", .unit = OPAL_RATE},
    {FIELD(noise, NUMBER), .heading = "interrupted", .unit = OPAL_SHARE},
    {FIELD(work_s, NUMBER), .heading = "work", .unit = OPAL_SECONDS},
    {FIELD(memory_megabytes_per_s, NUMBER), .heading = "memory, MB/s", .unit = OPAL_RATE},
    {FIELD(clock_offset_s, NUMBER), .heading = "clock offset", .unit = OPAL_SECONDS},
    {FIELD(drift_ppm, NUMBER), .traits = FIELD_CSV},
    {FIELD(drift_error_ppm, NUMBER), .traits = FIELD_CSV},
    {FIELD(clock_cost_s, NUMBER), .heading = "clock read", .unit = OPAL_SECONDS},
    FIELDS_END,
};
const struct record health_host_record = {sizeof(RECORD), host_fields};
#undef RECORD

#define RECORD struct health_core
static const struct field core_fields[] = {
    {FIELD(rank, NUMBER)},
    {FIELD(host, NUMBER)},
    {FIELD(binding, TEXT)},
    {FIELD(noise, NUMBER)},
    {FIELD(interruptions_per_s, NUMBER)},
    {FIELD(longest_s, NUMBER)},
    {FIELD(work_s, NUMBER)},
    FIELDS_END,
};
static const struct record health_core_record = {sizeof(RECORD), core_fields};
#undef RECORD

#define RECORD struct health_link
static const struct field link_fields[] = {
    {FIELD(host, NUMBER)},
    {FIELD(peer, NUMBER)},
    {FIELD(latency_s, NUMBER)},
    {FIELD(out_megabytes_per_s, NUMBER)},
    {FIELD(back_megabytes_per_s, NUMBER)},
    FIELDS_END,
};
static const struct record health_link_record = {sizeof(RECORD), link_fields};
#undef RECORD

#define RECORD struct health_suspect
static const struct field suspect_fields[] = {
    {FIELD(host, TEXT), .traits = FIELD_REQUIRED},   {FIELD(peer, TEXT)}, {FIELD(measure, TEXT)},
    {FIELD(reason, TEXT), .traits = FIELD_REQUIRED}, FIELDS_END,
};
static const struct record health_suspect_record = {sizeof(RECORD), suspect_fields};
#undef RECORD

#define RECORD struct health
static const struct field health_fields[] = {
    {FIELD(verdict, TEXT)},
    {FIELD(looks, NUMBER)},
    {FIELD(suspects, ROWS), .record = &health_suspect_record, .traits = FIELD_REQUIRED},
    {FIELD(hosts, ROWS), .record = &health_host_record, .traits = FIELD_REQUIRED},
    {FIELD(cores, ROWS), .record = &health_core_record},
    {FIELD(links, ROWS), .record = &health_link_record},
    FIELDS_END,
};
const struct record health_record = {sizeof(RECORD), health_fields};
