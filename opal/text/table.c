#include "opal/text/table.h"

#include <math.h>

#include "opal/base/arithmetic.h"

enum {
    DEEPEST_INDENT = 20,
    USUAL_WIDTH = 8, /* "1.23 KiB" */
    /* A longer text pushes its own row out of line, not the whole table. */
    WIDEST_COLUMN = 72,
};

/* A cell as people see it. */
struct shown {
    const char *text;
    struct opal_number number;
    size_t indent;
    bool is_empty;
};

static struct shown show(const struct opal_table *table, size_t row, size_t column)
{
    const struct opal_cell cell = table->cell(table, row, column);
    const enum opal_unit unit = table->columns[column].unit;
    struct shown shown = {
        cell.text, {""}, 2 * (size_t)OPAL_MIN(cell.indent, DEEPEST_INDENT), false};
    shown.is_empty = cell.text != nullptr ? *cell.text == '\0' : isnan(cell.number);
    if (cell.text == nullptr && !(shown.is_empty && unit == OPAL_TEXT)) {
        shown.number = opal_readable(cell.number, unit);
    }
    return shown;
}

static const char *text_of(const struct shown *shown)
{
    return shown->text != nullptr ? shown->text : shown->number.text;
}

/* A width of 0 hides the column. */
static void find_widths(const struct opal_table *table, size_t first_row, size_t end_row,
                        size_t least, size_t widths[OPAL_TABLE_MAX_COLUMNS])
{
    for (size_t column = 0; table->columns[column].key != nullptr; column++) {
        const char *heading = table->columns[column].heading;
        size_t width = 0;
        for (size_t row = first_row; heading != nullptr && row < end_row; row++) {
            const struct shown shown = show(table, row, column);
            const size_t needed =
                OPAL_MAX(shown.indent + opal_text_columns(text_of(&shown)), least);
            width = shown.is_empty && (least == 0 || shown.text == nullptr)
                        ? width
                        : OPAL_MAX(width, OPAL_MIN(needed, WIDEST_COLUMN));
        }
        widths[column] = width > 0 ? OPAL_MAX(width, opal_text_columns(heading)) : 0;
    }
}

/* Spaces are held back in *pending until text follows, so that no line ends in them. */
static void write_padded(FILE *stream, const struct shown *shown, size_t width, bool on_left,
                         size_t *pending)
{
    const size_t used = shown->indent + opal_text_columns(text_of(shown));
    const size_t padding = width > used ? width - used : 0;
    *pending += shown->indent + (on_left ? 0 : padding);
    if (*text_of(shown) != '\0') {
        fprintf(stream, "%*s", (int)*pending, "");
        opal_write_text(stream, text_of(shown), OPAL_FORMAT_TABLE);
        *pending = 0;
    }
    *pending += (on_left ? padding : 0) + 2;
}

/* Line 0 has the headings. */
static void write_line(FILE *stream, const struct opal_table *table, size_t line,
                       const size_t *widths)
{
    size_t pending = 0;
    for (size_t column = 0; table->columns[column].key != nullptr; column++) {
        if (widths[column] == 0) {
            continue;
        }
        const struct shown shown = line > 0
                                       ? show(table, line - 1, column)
                                       : (struct shown){.text = table->columns[column].heading};
        write_padded(stream, &shown, widths[column], table->columns[column].unit == OPAL_TEXT,
                     &pending);
    }
    fputc('\n', stream);
}

static void write_for_people(FILE *stream, const struct opal_table *table)
{
    size_t widths[OPAL_TABLE_MAX_COLUMNS] = {};
    find_widths(table, 0, table->rows, 0, widths);
    for (size_t line = 0; line <= table->rows; line++) {
        write_line(stream, table, line, widths);
    }
}

void opal_table_write_row(FILE *stream, const struct opal_table *table, size_t row,
                          bool with_headings)
{
    size_t widths[OPAL_TABLE_MAX_COLUMNS] = {};
    find_widths(table, row, row + 1, USUAL_WIDTH, widths);
    if (with_headings) {
        write_line(stream, table, 0, widths);
    }
    write_line(stream, table, row + 1, widths);
}

static void write_csv(FILE *stream, const struct opal_table *table)
{
    for (size_t line = 0; line <= table->rows; line++) {
        for (size_t column = 0; table->columns[column].key != nullptr; column++) {
            const struct opal_cell cell =
                line > 0 ? table->cell(table, line - 1, column)
                         : (struct opal_cell){.text = table->columns[column].key};
            fputs(column > 0 ? "," : "", stream);
            if (cell.text != nullptr) {
                opal_write_text(stream, cell.text, OPAL_FORMAT_CSV);
            } else {
                fputs(opal_exact(cell.number).text, stream);
            }
        }
        fputc('\n', stream);
    }
}

void opal_table_write(FILE *stream, const struct opal_table *table, enum opal_format format)
{
    if (format == OPAL_FORMAT_CSV) {
        write_csv(stream, table);
    } else if (table->rows > 0) {
        write_for_people(stream, table);
    }
}
