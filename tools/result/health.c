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
    {FIELD(rank, NUMBER), .heading = "rank", .unit = OPAL_COUNT},
    {FIELD(host, NUMBER), .heading = "host"},
    {FIELD(binding, TEXT), .heading = "CPUs"},
    {FIELD(noise, NUMBER), .heading = "interrupted", .unit = OPAL_SHARE},
    {FIELD(interruptions_per_s, NUMBER), .heading = "times a second", .unit = OPAL_RATE},
    {FIELD(longest_s, NUMBER), .heading = "longest", .unit = OPAL_SECONDS},
    {FIELD(work_s, NUMBER), .heading = "work", .unit = OPAL_SECONDS},
    FIELDS_END,
};
const struct record health_core_record = {sizeof(RECORD), core_fields};
#undef RECORD

#define RECORD struct health_link
static const struct field link_fields[] = {
    {FIELD(host, NUMBER), .heading = "host"},
    {FIELD(peer, NUMBER), .heading = "peer"},
    {FIELD(latency_s, NUMBER), .heading = "latency", .unit = OPAL_SECONDS},
    {FIELD(out_megabytes_per_s, NUMBER), .heading = "out, MB/s", .unit = OPAL_RATE},
    {FIELD(back_megabytes_per_s, NUMBER), .heading = "back, MB/s", .unit = OPAL_RATE},
    FIELDS_END,
};
const struct record health_link_record = {sizeof(RECORD), link_fields};
#undef RECORD

#define RECORD struct health_suspect
static const struct field suspect_fields[] = {
    {FIELD(host, TEXT), .heading = "host", .traits = FIELD_REQUIRED},
    {FIELD(peer, TEXT), .heading = "link to"},
    {FIELD(measure, TEXT), .heading = "measure"},
    {FIELD(reason, TEXT), .heading = "why", .traits = FIELD_REQUIRED},
    FIELDS_END,
};
const struct record health_suspect_record = {sizeof(RECORD), suspect_fields};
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
