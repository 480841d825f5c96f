/* One table, written for a terminal or as CSV. It holds no data: cells are asked for. */
#ifndef OPAL_TEXT_TABLE_H
#define OPAL_TEXT_TABLE_H

#include "opal/text/escape.h"
#include "opal/text/units.h"

enum {
    OPAL_TABLE_MAX_COLUMNS = 32
};

struct opal_column {
    const char *key;     /* the CSV heading, with the unit in it; null ends the list */
    const char *heading; /* for people; null keeps the column to CSV */
    enum opal_unit unit;
};

struct opal_cell {
    const char *text; /* if null, the number counts; not a number is an empty cell */
    double number;
    int indent;
};

struct opal_table {
    const struct opal_column *columns;
    size_t rows;
    struct opal_cell (*cell)(const struct opal_table *table, size_t row, size_t column);
    const void *data;
};

/* For people, a column with nothing in it is left out. */
void opal_table_write(FILE *stream, const struct opal_table *table, enum opal_format format);

/* One row for a terminal, in columns that do not depend on the rows to come. */
void opal_table_write_row(FILE *stream, const struct opal_table *table, size_t row,
                          bool with_headings);

#endif
