#include "tools/report/table.h"

#include "opal/text/table.h"
#include "tools/report/table_data.h"

struct view {
    struct table table;
    struct opal_column columns[OPAL_TABLE_MAX_COLUMNS + 1];
    const struct field *fields[OPAL_TABLE_MAX_COLUMNS];
    const struct field *indent;
};

static struct opal_cell value_of(const struct field *field, const void *item)
{
    static const char *const flags[] = {[FLAG_NO] = "false", [FLAG_YES] = "true"};
    const void *value = field_in(field, item);
    switch (field->type) {
    case FIELD_TEXT:
        return (struct opal_cell){.text = *(char *const *)value, .number = NAN};
    case FIELD_FLAG:
        return (struct opal_cell){.text = flags[*(const enum flag *)value], .number = NAN};
    default:
        return (struct opal_cell){.number = *(const double *)value};
    }
}

static struct opal_cell cell_of(const struct opal_table *table, size_t row, size_t column)
{
    const struct view *view = table->data;
    const void *item = (const char *)view->table.items + row * view->table.record->size;
    struct opal_cell cell = value_of(view->fields[column], item);
    if (column == 0 && view->indent != nullptr) {
        cell.indent = (int)fmin(fmax(value_of(view->indent, item).number, 0), INT16_MAX);
    }
    return cell;
}

static struct opal_table open_view(struct view *view, struct table table, enum opal_format format)
{
    size_t seen = 0;
    *view = (struct view){.table = table};
    for (int pass = 0; pass < 2; pass++) {
        FIELD_EACH (field, table.record) {
            const bool is_later = format == OPAL_FORMAT_CSV && (field->traits & FIELD_LATER);
            view->indent = field->traits & FIELD_INDENTS ? field : view->indent;
            if (is_later == pass && (field->heading != nullptr || (field->traits & FIELD_CSV)) &&
                seen++ >= table.first_column) {
                const size_t column = seen - 1 - table.first_column;
                view->fields[column] = field;
                view->columns[column] = (struct opal_column){
                    .key = field->key, .heading = field->heading, .unit = field->unit};
            }
        }
    }
    return (struct opal_table){
        .columns = view->columns, .rows = table.count, .cell = cell_of, .data = view};
}

void table_free(struct table table)
{
    record_free_list(table.record,
                     &(struct list){.items = (void *)table.items, .count = table.count});
}

void table_write(FILE *stream, struct table table, enum opal_format format)
{
    struct view view;
    struct opal_table cells = open_view(&view, table, format);
    if (format == OPAL_FORMAT_HTML) {
        table_data_write(stream, &table, &cells,
                         view.indent != nullptr ? view.indent->key : nullptr);
        return;
    }
    if (format == OPAL_FORMAT_TABLE && table.shown > 0 && table.shown < table.count) {
        cells.rows = table.shown;
    }
    if (format == OPAL_FORMAT_TABLE && table.title != nullptr && table.count > 0) {
        fprintf(stream, cells.rows < table.count ? "\n%s (%zu of %zu)\n" : "\n%s\n", table.title,
                cells.rows, table.count);
    }
    opal_table_write(stream, &cells, format);
}

void table_write_last_row(FILE *stream, struct table table, bool with_headings)
{
    struct view view;
    const struct opal_table cells = open_view(&view, table, OPAL_FORMAT_TABLE);
    opal_table_write_row(stream, &cells, table.count - 1, with_headings);
}

void table_write_facts(FILE *stream, const struct record *record, const void *item)
{
    FIELD_EACH (field, record) {
        if (field->heading == nullptr) {
            continue;
        }
        const struct opal_cell cell = value_of(field, item);
        fprintf(stream, "  %-22s", field->heading);
        if (cell.text == nullptr) {
            fputs(isnan(cell.number) ? "unknown" : opal_readable(cell.number, field->unit).text,
                  stream);
        } else if (field->type == FIELD_FLAG) {
            fputs(*(const enum flag *)field_in(field, item) == FLAG_YES ? "yes" : "no", stream);
        } else {
            opal_write_text(stream, cell.text, OPAL_FORMAT_TABLE);
        }
        fputc('\n', stream);
    }
}

void table_write_line(FILE *stream, const char *tag, const char *text, enum opal_format format)
{
    if (format == OPAL_FORMAT_HTML) {
        fprintf(stream, "<%s>", tag);
        opal_write_text(stream, text, format);
        fprintf(stream, "</%s>\n", tag);
    } else if (format == OPAL_FORMAT_TABLE) {
        opal_write_text(stream, text, format);
        fputc('\n', stream);
    }
}
