#include "tools/result/tuning.h"

#define RECORD struct tuning_row
static const struct field row_fields[] = {
    {FIELD(collective, TEXT), .heading = "collective", .traits = FIELD_REQUIRED},
    {FIELD(ranks, NUMBER), .heading = "ranks", .unit = OPAL_COUNT},
    {FIELD(bytes, NUMBER), .heading = "size", .unit = OPAL_BYTES},
    {FIELD(tried, NUMBER), .traits = FIELD_CSV},
    {FIELD(default_s, NUMBER), .heading = "default", .unit = OPAL_SECONDS},
    {FIELD(tuned_s, NUMBER), .heading = "tuned", .unit = OPAL_SECONDS},
    {FIELD(ratio, NUMBER), .heading = "ratio", .unit = OPAL_PLAIN},
    {FIELD(ratio_low, NUMBER), .heading = "from", .unit = OPAL_PLAIN},
    {FIELD(ratio_high, NUMBER), .heading = "to", .unit = OPAL_PLAIN},
    {FIELD(algorithm, TEXT), .heading = "algorithm", .traits = FIELD_ALWAYS},
    FIELDS_END,
};
const struct record tuning_row_record = {sizeof(RECORD), row_fields};
#undef RECORD

#define RECORD struct tuning
static const struct field tuning_fields[] = {
    {FIELD(summary, TEXT)},
    {FIELD(use, TEXT)},
    {FIELD(notes, TEXTS)},
    {FIELD(results, ROWS), .record = &tuning_row_record, .traits = FIELD_REQUIRED},
    FIELDS_END,
};
const struct record tuning_record = {sizeof(RECORD), tuning_fields};
