/* A list of records as a table, whose columns are the records' own fields. */
#ifndef TOOLS_REPORT_TABLE_H
#define TOOLS_REPORT_TABLE_H

#include "opal/text/escape.h"
#include "tools/result/record.h"

struct table {
    const struct record *record;
    const void *items;
    size_t count;
    size_t first_column; /* those before it are left out */
    const char *title;   /* for people; may be null */
    size_t shown;        /* how many rows people see, or see at first in a page; 0 for all */
    /* Only in a page: */
    const char *name; /* by which its script finds the rows */
    bool is_hidden;   /* the rows are only for the script to draw from */
};

#define TABLE_OF(type, list)                                                                       \
    ((struct table){.record = &(type), .items = (list).items, .count = (list).count})

/* For a table that owns its rows. */
void table_free(struct table table);

/* For HTML it writes the rows as data, from which the page's script makes the table. */
void table_write(FILE *stream, struct table table, enum opal_format format);

/* The last row for a terminal, in columns that do not depend on the rows to come. */
void table_write_last_row(FILE *stream, struct table table, bool with_headings);

/* One record for a terminal: a line for each field that has a heading. */
void table_write_facts(FILE *stream, const struct record *record, const void *item);

/* Users' text as a line of its own: in that HTML element, or for a terminal. CSV has no such line.
 */
void table_write_line(FILE *stream, const char *tag, const char *text, enum opal_format format);

#endif
