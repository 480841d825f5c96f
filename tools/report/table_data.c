#include "tools/report/table_data.h"

/* It reads as it would in a terminal. No "<" is left, so no text can end the script element. */
static void write_text(FILE *page, const char *text)
{
    if (text == nullptr) {
        fputs("null", page);
        return;
    }
    fputc('"', page);
    while (*text != '\0') {
        const struct opal_escaped shown = opal_escape_next(&text, OPAL_FORMAT_TABLE);
        if (shown.text[0] == '<') {
            fputs("\\u003c", page);
        } else {
            opal_write_text(page, shown.text, OPAL_FORMAT_JSON);
        }
    }
    fputc('"', page);
}

static void write_member(FILE *page, const char *key, const char *text)
{
    fprintf(page, "\"%s\":", key);
    write_text(page, text);
    fputc(',', page);
}

static void write_columns(FILE *page, const struct opal_column *columns)
{
    static const char *const units[] = {[OPAL_TEXT] = "text",       [OPAL_COUNT] = "count",
                                        [OPAL_SECONDS] = "seconds", [OPAL_BYTES] = "bytes",
                                        [OPAL_HERTZ] = "hertz",     [OPAL_SHARE] = "share",
                                        [OPAL_PLAIN] = "plain",     [OPAL_RATE] = "rate"};
    for (const struct opal_column *column = columns; column->key != nullptr; column++) {
        fputs(column > columns ? ",{" : "{", page);
        write_member(page, "key", column->key);
        write_member(page, "heading", column->heading);
        fprintf(page, "\"unit\":\"%s\"}", units[column->unit]);
    }
}

static void write_row(FILE *page, const struct opal_table *cells, size_t row)
{
    for (size_t column = 0; cells->columns[column].key != nullptr; column++) {
        const struct opal_cell cell = cells->cell(cells, row, column);
        fputc(column > 0 ? ',' : '[', page);
        if (cell.text == nullptr && isfinite(cell.number)) {
            fputs(opal_exact(cell.number).text, page);
        } else {
            write_text(page, cell.text);
        }
    }
    fputc(']', page);
}

void table_data_write(FILE *page, const struct table *table, const struct opal_table *cells,
                      const char *indent_key)
{
    if (cells->rows == 0) {
        return;
    }
    fputs("<script type=application/json>{", page);
    write_member(page, "name", table->name);
    write_member(page, "title", table->title);
    write_member(page, "indent", indent_key);
    fprintf(page, "\"shown\":%zu,\"isHidden\":%s,\"columns\":[", table->shown,
            table->is_hidden ? "true" : "false");
    write_columns(page, cells->columns);
    fputs("],\"rows\":[\n", page);
    for (size_t row = 0; row < cells->rows; row++) {
        fputs(row > 0 ? "," : "", page);
        write_row(page, cells, row);
    }
    fputs("]}</script>\n", page);
}
