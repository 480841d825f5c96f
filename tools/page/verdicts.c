#include "tools/page/verdicts.h"

#include <stdlib.h>
#include <string.h>

#include "tools/page/page.h"
#include "tools/report/runs_text.h"

enum {
    ROWS_SHOWN = 24
};

static void write_table(FILE *page, const char *name, const char *title, struct table table)
{
    table.name = name;
    table.title = title;
    table.shown = ROWS_SHOWN;
    table_write(page, table, OPAL_FORMAT_HTML);
}

static void write_health(FILE *page, const struct result *result)
{
    const struct health *health = &result->health;
    page_begin_article(page, or_empty(health->verdict));
    page_origin(page, &result->origin);
    write_table(page, "suspects", "Suspects", TABLE_OF(health_suspect_record, health->suspects));
    page_view(page, "links");
    write_table(page, "health_hosts", "Hosts", TABLE_OF(health_host_record, health->hosts));
    write_table(page, "cores", "Cores", TABLE_OF(health_core_record, health->cores));
    write_table(page, "links", "Links", TABLE_OF(health_link_record, health->links));
}

static void write_tuning(FILE *page, const struct result *result)
{
    const struct tuning *tuning = &result->tuning;
    page_begin_article(page, or_empty(tuning->summary));
    table_write_line(page, "pre", or_empty(tuning->use), OPAL_FORMAT_HTML);
    LIST_EACH (note, tuning->notes) {
        table_write_line(page, "p", *note, OPAL_FORMAT_HTML);
    }
    page_origin(page, &result->origin);
    page_view(page, "tuning");
    write_table(page, "results", "All rows", TABLE_OF(tuning_row_record, tuning->results));
}

static void write_comparison(FILE *page, const struct result *result)
{
    const struct comparison *comparison = &result->comparison;
    size_t slower = 0;
    size_t faster = 0;
    LIST_EACH (row, comparison->results) {
        slower += strcmp(row->verdict, COMPARISON_SLOWER) == 0;
        faster += strcmp(row->verdict, COMPARISON_FASTER) == 0;
    }
    char *headline = memory_format("B is slower than A in %zu of %zu rows, and faster in %zu",
                                   slower, comparison->results.count, faster);
    page_begin_article(page, headline);
    free(headline);
    page_origin(page, &result->origin);
    page_view(page, "comparison");
    write_table(page, "results", "All rows", TABLE_OF(comparison_row_record, comparison->results));
}

static void write_runs(FILE *page, const struct result *result)
{
    const struct comparison *comparison = &result->comparison;
    page_begin_article(page, or_empty(comparison->finding));
    page_origin(page, &result->origin);
    page_view(page, comparison->scaling != nullptr ? "scaling" : "times");
    runs_write_tables(page, comparison, OPAL_FORMAT_HTML);
    fputs("<h2>Their own findings</h2>\n", page);
    runs_write_sources(page, comparison, OPAL_FORMAT_HTML);
}

void page_verdict(FILE *page, const struct result *result)
{
    if (result->kind == RESULT_HEALTH) {
        write_health(page, result);
    } else if (result->kind == RESULT_TUNING) {
        write_tuning(page, result);
    } else if (result->comparison.runs.count > 0) {
        write_runs(page, result);
    } else {
        write_comparison(page, result);
    }
    page_end_article(page);
}
