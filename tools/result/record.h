/* A record is a struct with a table of its fields. That one table drives reading, writing, summing,
 * copying, freeing and the columns of reports. */
#ifndef TOOLS_RESULT_RECORD_H
#define TOOLS_RESULT_RECORD_H

#include <math.h>

#include "opal/text/units.h"
#include "tools/base/memory.h"

/* A value that was not measured is unknown: not a number, a null text, or FLAG_UNKNOWN. */
enum flag {
    FLAG_UNKNOWN,
    FLAG_NO,
    FLAG_YES,
};

struct variable {
    char *name;
    char *value;
};

typedef LIST_OF(double) number_list;
typedef LIST_OF(char *) text_list;
typedef LIST_OF(struct variable) variable_list;

enum field_type {
    FIELD_NUMBER,    /* double */
    FIELD_TEXT,      /* char *, which the record owns */
    FIELD_FLAG,      /* enum flag */
    FIELD_NUMBERS,   /* number_list */
    FIELD_TEXTS,     /* text_list */
    FIELD_VARIABLES, /* variable_list */
    FIELD_OBJECT,    /* another record, in place */
    FIELD_ROWS,      /* a list of records */
};

enum field_trait {
    FIELD_REQUIRED = 1 << 0, /* a file that lacks it, or has it negative, is refused */
    FIELD_RANK = 1 << 1,     /* at most RESULT_MAX_RANKS, if it is required */
    FIELD_ALWAYS = 1 << 2,   /* written also when it is unknown or empty */
    FIELD_UNSAVED = 1 << 3,  /* worked out after reading, and never in a file */
    FIELD_SUMMED = 1 << 4,   /* by record_add; a list item by item */
    FIELD_GREATEST = 1 << 5, /* record_add keeps the greater */
    FIELD_CSV = 1 << 6,      /* a column of CSV, though it has no heading */
    FIELD_INDENTS = 1 << 7,  /* by how much the row's first cell is indented */
    FIELD_PRECISE = 1 << 8,  /* written with every digit, not with twelve */
    FIELD_LATER = 1 << 9,    /* in CSV, after the columns that format 1 began with */
};

struct field {
    const char *key; /* in JSON and CSV; null ends the table */
    size_t offset;
    enum field_type type;
    const char *heading; /* makes it a column, for people and in CSV */
    enum opal_unit unit;
    unsigned traits;
    const struct record *record; /* of FIELD_OBJECT and FIELD_ROWS */
};

struct record {
    size_t size;
    const struct field *fields;
};

/* The start of a field's initialiser. The table defines RECORD as its struct. */
#define FIELD(member, kind) FIELD_IN(, member, kind)
#define FIELD_IN(path, member, kind)                                                               \
    .key = #member, .offset = offsetof(RECORD, path member), .type = FIELD_##kind
#define FIELDS_END {.key = nullptr}

#define FIELD_EACH(field, record)                                                                  \
    for (const struct field *field = (record)->fields; field->key != nullptr; field++)

static inline void *field_in(const struct field *field, const void *item)
{
    return (char *)item + field->offset;
}

/* Makes every field unknown or empty. Frees nothing. */
void record_clear(const struct record *record, void *item);

/* A new cleared item at the end of a list. */
void *record_append(const struct record *record, struct list *list) MEMORY_NEVER_NULL;

/* `to` holds nothing that needs freeing, and gets copies of all that `from` owns. */
void record_copy(const struct record *record, void *to, const void *from);

/* Adds up the fields that are summed, and keeps the greater of those that say so. */
void record_add(const struct record *record, void *to, const void *from);

/* Frees what the item owns, and clears it. */
void record_free(const struct record *record, void *item);
void record_free_list(const struct record *record, struct list *list);

static inline enum flag flag_of(bool value)
{
    return value ? FLAG_YES : FLAG_NO;
}

static inline double or_zero(double number)
{
    return isnan(number) ? 0 : number;
}

static inline const char *or_empty(const char *text)
{
    return text != nullptr ? text : "";
}

#endif
