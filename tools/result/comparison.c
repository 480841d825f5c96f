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

#define RECORD struct comparison
static const struct field comparison_fields[] = {
    {FIELD(gate, TEXT)},
    {FIELD(results, ROWS), .record = &comparison_row_record, .traits = FIELD_REQUIRED},
    FIELDS_END};
const struct record comparison_record = {sizeof(RECORD), comparison_fields};
