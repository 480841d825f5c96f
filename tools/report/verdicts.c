#include "tools/report/verdicts.h"

#include <stdlib.h>

#include "tools/report/runs_text.h"
#include "tools/report/table.h"
#include "tools/result/write.h"

enum {
    MOST_HOSTS_SHOWN = 64 /* in a terminal */
};

static void write_paragraph(FILE *stream, const char *text, enum opal_format format)
{
    if (text != nullptr) {
        fputs(format == OPAL_FORMAT_TABLE ? "\n" : "", stream);
        table_write_line(stream, "p", text, format);
    }
}

static void write_health(FILE *stream, const struct health *health, enum opal_format format)
{
    if (format != OPAL_FORMAT_TABLE || health->hosts.count <= MOST_HOSTS_SHOWN) {
        table_write(stream, TABLE_OF(health_host_record, health->hosts), format);
    } else {
        fprintf(stream, "--format csv shows the figures of the %zu hosts.\n", health->hosts.count);
    }
    LIST_EACH (suspect, health->suspects) {
        char *line = memory_format("%s: %s", suspect->host, suspect->reason);
        fputs(format == OPAL_FORMAT_TABLE && suspect == health->suspects.items ? "\n" : "", stream);
        table_write_line(stream, "p", line, format);
        free(line);
    }
    write_paragraph(stream, health->verdict, format);
}

static void write_tuning(FILE *stream, const struct tuning *tuning, enum opal_format format)
{
    LIST_OF(struct tuning_row) shown = {};
    LIST_EACH (row, tuning->results) {
        if (row->algorithm != nullptr || format == OPAL_FORMAT_CSV) {
            *LIST_ADD(shown) = *row;
        }
    }
    table_write(stream, TABLE_OF(tuning_row_record, shown), format);
    free(shown.items);
    LIST_EACH (note, tuning->notes) {
        write_paragraph(stream, *note, format);
    }
    write_paragraph(stream, tuning->summary, format);
    if (tuning->use != nullptr) {
        table_write_line(stream, "pre", tuning->use, format);
    }
}

void verdict_write(FILE *stream, const struct result *result, enum opal_format format)
{
    if (format == OPAL_FORMAT_JSON) {
        result_write(stream, result);
    } else if (result->kind == RESULT_HEALTH) {
        write_health(stream, &result->health, format);
    } else if (result->kind == RESULT_TUNING) {
        write_tuning(stream, &result->tuning, format);
    } else if (result->comparison.runs.count > 0) {
        table_write_line(stream, nullptr, or_empty(result->comparison.finding), format);
        runs_write_tables(stream, &result->comparison, format);
        runs_write_sources(stream, &result->comparison, format);
    } else {
        table_write(stream, TABLE_OF(comparison_row_record, result->comparison.results), format);
    }
}
