#include "tools/result/origin.h"

#define RECORD struct origin_host
#define FACT(member, kind, title, measure)                                                         \
    {FIELD(member, kind), .heading = title, .unit = measure, .traits = FIELD_ALWAYS}
static const struct field host_fields[] = {
    FACT(name, TEXT, "name", OPAL_TEXT),
    FACT(cpu_vendor, TEXT, "CPU vendor", OPAL_TEXT),
    FACT(cpu_model_name, TEXT, "CPU model name", OPAL_TEXT),
    FACT(cpu_family, NUMBER, "CPU family", OPAL_COUNT),
    FACT(cpu_model, NUMBER, "CPU model", OPAL_COUNT),
    FACT(cpu_stepping, NUMBER, "CPU stepping", OPAL_COUNT),
    FACT(cores, NUMBER, "cores", OPAL_COUNT),
    FACT(threads, NUMBER, "hardware threads", OPAL_COUNT),
    FACT(min_frequency_hz, NUMBER, "lowest frequency", OPAL_HERTZ),
    FACT(max_frequency_hz, NUMBER, "highest frequency", OPAL_HERTZ),
    FACT(memory_bytes, NUMBER, "memory", OPAL_BYTES),
    FACT(os_name, TEXT, "OS", OPAL_TEXT),
    FACT(os_release, TEXT, "OS release", OPAL_TEXT),
    FACT(hypervisor, FLAG, "under a hypervisor", OPAL_TEXT),
    FACT(hypervisor_vendor, TEXT, "hypervisor vendor", OPAL_TEXT),
    FACT(clock_source, TEXT, "kernel clock source", OPAL_TEXT),
    FACT(counter_hz, NUMBER, "counter rate", OPAL_HERTZ),
    FIELDS_END,
};
const struct record origin_host_record = {sizeof(RECORD), host_fields};
#undef RECORD

#define RECORD struct origin_clock
static const struct field clock_fields[] = {
    {FIELD(name, TEXT), .heading = "in use"},
    {FIELD(uses_counter, FLAG)},
    {FIELD(reason, TEXT), .heading = "because"},
    {FIELD(reference, TEXT), .heading = "reference"},
    {FIELD(tick_s, NUMBER), .heading = "tick", .unit = OPAL_SECONDS},
    {FIELD(cost_s, NUMBER), .heading = "cost of a read", .unit = OPAL_SECONDS},
    FIELDS_END,
};
const struct record origin_clock_record = {sizeof(RECORD), clock_fields};
#undef RECORD

#define RECORD struct origin
static const struct field origin_fields[] = {
    {FIELD(file, TEXT), .traits = FIELD_UNSAVED},
    {FIELD(wtime, TEXT)},
    {FIELD(date, TEXT)},
    {FIELD(command, TEXTS)},
    {FIELD(label, TEXT)},
    {FIELD(job_id, TEXT)},
    {FIELD(mpi_library, TEXT), .traits = FIELD_ALWAYS},
    {FIELD(mpi_variables, VARIABLES)},
    {FIELD(host, OBJECT), .record = &origin_host_record},
    {FIELD(clock, OBJECT), .record = &origin_clock_record},
    FIELDS_END,
};
const struct record origin_record = {sizeof(RECORD), origin_fields};
