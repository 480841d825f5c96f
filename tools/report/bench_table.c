#include "tools/report/bench_table.h"

#include <stdlib.h>
#include <string.h>

#include "tools/report/table.h"

enum {
    SERIES_COLUMNS = 3 /* file, collective and ranks */
};

void bench_print_last_row(FILE *stream, const bench_row_list *rows)
{
    const struct bench_row *row = &rows->items[rows->count - 1];
    const bool starts_series = rows->count == 1 || row->ranks != row[-1].ranks ||
                               strcmp(row->collective, row[-1].collective) != 0;
    if (starts_series) {
        fprintf(stream, "%s%s on %.0f rank%s\n", rows->count == 1 ? "" : "\n", row->collective,
                row->ranks, row->ranks == 1 ? "" : "s");
    }
    struct table table = TABLE_OF(bench_row_record, *rows);
    table.first_column = SERIES_COLUMNS;
    table_write_last_row(stream, table, starts_series);
    fflush(stream);
}

void bench_write_legend(FILE *stream, const bench_row_list *rows, enum opal_format format)
{
    static const char *const meanings[] = {
        "~ did not reach the precision; --time or -i allows more samples",
        "! disturbed: many starts were missed, or there are more ranks than cores",
        "? no longer than the clock's error bound",
    };
    const char *gap = "\n";
    for (size_t i = 0; i < OPAL_COUNT_OF(meanings) && format != OPAL_FORMAT_CSV; i++) {
        bool is_used = false;
        LIST_EACH (row, *rows) {
            is_used = is_used || strchr(or_empty(row->marks), meanings[i][0]) != NULL;
        }
        if (is_used) {
            fprintf(stream, format == OPAL_FORMAT_HTML ? "%s<p class=note>%s</p>\n" : "%s%s\n", gap,
                    meanings[i]);
            gap = "";
        }
    }
}

void bench_write_table(FILE *stream, const bench_row_list *rows, bool names_files,
                       enum opal_format format)
{
    struct table table = TABLE_OF(bench_row_record, *rows);
    table.first_column = !names_files;
    table_write(stream, table, format);
    bench_write_legend(stream, rows, format);
}

bench_row_list bench_rows_of(const result_list *results, bool with_labels)
{
    bench_row_list rows = {0};
    LIST_EACH (result, *results) {
        const struct origin *origin = &result->origin;
        LIST_EACH (source, result->bench.results) {
            struct bench_row *row = LIST_ADD(rows);
            record_copy(&bench_row_record, row, source);
            row->file = with_labels && origin->label != NULL
                            ? memory_format("%s (%s)", or_empty(origin->file), origin->label)
                            : memory_copy_text(or_empty(origin->file));
        }
    }
    return rows;
}
