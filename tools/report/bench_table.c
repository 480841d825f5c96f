#include "tools/report/bench_table.h"

#include <stdlib.h>
#include <string.h>

#include "opal/base/arithmetic.h"
#include "tools/report/table.h"

enum {
    SERIES_COLUMNS = 3 /* file, collective and ranks */
};

bool bench_starts_series(const bench_row_list *rows, size_t index)
{
    const struct bench_row *row = &rows->items[index];
    return index == 0 || row->ranks != row[-1].ranks ||
           strcmp(row->collective, row[-1].collective) != 0;
}

void bench_print_last_row(FILE *stream, const bench_row_list *rows)
{
    const struct bench_row *row = &rows->items[rows->count - 1];
    const bool starts_series = bench_starts_series(rows, rows->count - 1);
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
            is_used = is_used || strchr(or_empty(row->marks), meanings[i][0]) != nullptr;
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

static void write_histogram(FILE *stream, const struct bench_row *row)
{
    static const char bar[] = "########################################";
    const size_t buckets = OPAL_MIN(row->bucket_s.count, row->bucket_samples.count);
    double most = 1;
    LIST_EACH (samples, row->bucket_samples) {
        most = fmax(most, *samples);
    }
    char *title = memory_format("%s of %s on %.0f ranks", row->collective,
                                opal_readable(row->bytes, OPAL_BYTES).text, row->ranks);
    fputc('\n', stream);
    table_write_line(stream, nullptr, title, OPAL_FORMAT_TABLE);
    free(title);
    for (size_t i = 0; i < buckets; i++) {
        const double from_s = row->bucket_s.items[i];
        const double samples = fmax(row->bucket_samples.items[i], 0);
        fprintf(stream, "%8s to %8s %8s  %.*s\n", opal_readable(from_s, OPAL_SECONDS).text,
                opal_readable(from_s * exp2(1.0 / BENCH_BUCKETS_TO_DOUBLE), OPAL_SECONDS).text,
                opal_exact(samples).text, (int)ceil(samples / most * (double)strlen(bar)), bar);
    }
}

void bench_write_histograms(FILE *stream, const bench_row_list *rows)
{
    LIST_EACH (row, *rows) {
        if (row->bucket_s.count > 0) {
            write_histogram(stream, row);
        }
    }
}

bench_row_list bench_rows_of(const result_list *results)
{
    bench_row_list rows = {};
    LIST_EACH (result, *results) {
        const struct origin *origin = &result->origin;
        LIST_EACH (source, result->bench.results) {
            struct bench_row *row = LIST_ADD(rows);
            record_copy(&bench_row_record, row, source);
            row->complete = result->bench.complete;
            row->file = memory_copy_text(or_empty(origin->file));
        }
    }
    return rows;
}
