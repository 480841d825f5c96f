#include "tools/report/bench_table.h"

#include <stdint.h>
#include <string.h>

static const struct opal_column columns[] = {
    {"file", "file", OPAL_TEXT},
    {"collective", "collective", OPAL_TEXT},
    {"ranks", "ranks", OPAL_COUNT},
    {"bytes", "size", OPAL_BYTES},
    {"median_s", "median", OPAL_SECONDS},
    {"ci_low_s", "95% from", OPAL_SECONDS},
    {"ci_high_s", "to", OPAL_SECONDS},
    {"min_s", NULL, OPAL_SECONDS},
    {"mean_s", NULL, OPAL_SECONDS},
    {"p99_s", "99%", OPAL_SECONDS},
    {"mean_local_s", "local mean", OPAL_SECONDS},
    {"samples", "samples", OPAL_COUNT},
    {"dropped", NULL, OPAL_COUNT},
    {"slowest_rank", "last rank", OPAL_COUNT},
    {"slowest_share", NULL, OPAL_SHARE},
    {"overlap", "overlap", OPAL_SHARE},
    {"clock_error_s", NULL, OPAL_SECONDS},
    {"start_skew_s", NULL, OPAL_SECONDS},
    {"datatype", NULL, OPAL_TEXT},
    {"op", NULL, OPAL_TEXT},
    {"converged", NULL, OPAL_TEXT},
    {"disturbed", NULL, OPAL_TEXT},
    {"resolved", NULL, OPAL_TEXT},
    {"marks", "marks", OPAL_TEXT},
    {NULL, NULL, OPAL_TEXT},
};

static bool same_series(const json_object *a, const json_object *b)
{
    return strcmp(opal_json_text(a, "collective"), opal_json_text(b, "collective")) == 0 &&
           opal_json_number(a, "ranks") == opal_json_number(b, "ranks");
}

void bench_print_last_row(FILE *stream, const json_object *rows)
{
    const size_t last = opal_json_length(rows) - 1;
    const json_object *row = opal_json_at(rows, last);
    const bool starts_series = last == 0 || !same_series(row, opal_json_at(rows, last - 1));
    if (starts_series) {
        const double ranks = opal_json_number(row, "ranks");
        fprintf(stream, "%s%s on %.0f rank%s\n", last == 0 ? "" : "\n",
                opal_json_text(row, "collective"), ranks, ranks == 1 ? "" : "s");
    }
    const struct opal_table table = opal_json_table(rows, SIZE_MAX, columns + 3);
    opal_table_write_row(stream, &table, last, starts_series);
    fflush(stream);
}

void bench_write_legend(FILE *stream, const json_object *rows, enum opal_format format)
{
    static const char *const meanings[] = {
        "~ did not reach the precision; --time or -i allows more samples",
        "! disturbed: many starts were missed, or there are more ranks than cores",
        "? no longer than the clock's error bound",
    };
    const char *gap = "\n";
    for (size_t i = 0; i < OPAL_COUNT_OF(meanings) && format != OPAL_FORMAT_CSV; i++) {
        bool is_used = false;
        for (size_t row = 0; row < opal_json_length(rows) && !is_used; row++) {
            is_used =
                strchr(opal_json_text(opal_json_at(rows, row), "marks"), meanings[i][0]) != NULL;
        }
        if (is_used) {
            fprintf(stream, format == OPAL_FORMAT_HTML ? "%s<p class=note>%s</p>\n" : "%s%s\n", gap,
                    meanings[i]);
            gap = "";
        }
    }
}

void bench_write_table(FILE *stream, const json_object *rows, bool names_files,
                       enum opal_format format)
{
    opal_json_table_write(stream, rows, SIZE_MAX, columns + !names_files, format);
    bench_write_legend(stream, rows, format);
}

json_object *bench_rows_of(const json_object *results)
{
    json_object *all = json_object_new_array();
    for (size_t i = 0; i < opal_json_length(results); i++) {
        const json_object *result = opal_json_at(results, i);
        const json_object *rows = opal_json_get(result, "results");
        for (size_t j = 0; j < opal_json_length(rows); j++) {
            opal_json_copy(opal_json_at(rows, j), result, (const char *[]){"file", NULL});
            json_object_array_add(all, json_object_get(opal_json_at(rows, j)));
        }
    }
    return all;
}

bool bench_is_unfinished(const json_object *result)
{
    return opal_json_get(result, "complete") != NULL && !opal_json_flag(result, "complete");
}
