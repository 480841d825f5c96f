#include "tools/report/runs_text.h"

#include <stdlib.h>

#include "tools/base/text.h"
#include "tools/report/headline.h"
#include "tools/report/table.h"

#define SHARE(value) opal_readable(value, OPAL_SHARE).text
#define SECONDS(value) opal_readable(value, OPAL_SECONDS).text
#define TIMES(value) opal_readable(value, OPAL_RATE).text

/* A program still scales while it keeps this share of the ideal speed-up. */
static constexpr double GOOD_SCALING = 0.8;

enum {
    ROWS_SHOWN = 8
};

static void write_verdict(FILE *stream, const struct comparison *comparison)
{
    const struct comparison_row *row = comparison->results.items;
    const struct comparison_run *a = &comparison->runs.items[0];
    const struct comparison_run *b = &comparison->runs.items[1];
    const bool is_clear = strcmp(row->verdict, COMPARISON_FASTER) == 0 ||
                          strcmp(row->verdict, COMPARISON_SLOWER) == 0;
    if (is_clear) {
        fprintf(stream, "B is %s: it", row->verdict);
    } else {
        fputs("there is no clear difference: B", stream);
    }
    fprintf(stream, " ran %s against %s, which is %s (%s) %s", SECONDS(b->run_s), SECONDS(a->run_s),
            SECONDS(fabs(b->run_s - a->run_s)), SHARE(fabs(b->run_s / a->run_s - 1)),
            b->run_s < a->run_s ? "less" : "more");
    if (!is_clear) {
        fprintf(stream,
                ", but chance allows from %s to %s times A's time; more launches would narrow that",
                TIMES(row->ratio_low), TIMES(row->ratio_high));
    }
}

static void write_before_and_after(FILE *stream, const struct comparison *comparison)
{
    const struct comparison_run *a = &comparison->runs.items[0];
    const struct comparison_run *b = &comparison->runs.items[1];
    const bool has_won = b->run_s < a->run_s;
    const struct runs_cause cause = runs_find_cause(&comparison->changes, 1, has_won ? -1 : 1);
    write_verdict(stream, comparison);
    if (cause.total != nullptr) {
        char *what = runs_cause_text(cause);
        fprintf(stream, ". A rank spends %s %s %s", SECONDS(fabs(cause.total->change_s)),
                has_won ? "less" : "more", what);
        free(what);
    }
    fprintf(stream, ". Parallel efficiency went from %s to %s", SHARE(a->parallel_efficiency),
            SHARE(b->parallel_efficiency));
    if (a->gain_s > 0 && has_won && a->wait_s - b->wait_s > (a->run_s - b->run_s) / 2) {
        fprintf(stream, ". A's estimate of what balancing would win was %s", SECONDS(a->gain_s));
    }
}

static void write_scaling(FILE *stream, const struct comparison *comparison)
{
    const struct comparison_run *first = comparison->runs.items;
    const struct comparison_run *last = first + comparison->runs.count - 1;
    const struct comparison_run *good = first;
    while (good < last && good[1].scaling_efficiency >= GOOD_SCALING) {
        good++;
    }
    fprintf(stream,
            "from %.0f to %.0f ranks the run is %s times as fast, which is %s of ideal %s scaling",
            first->ranks, last->ranks, TIMES(last->speedup), SHARE(last->scaling_efficiency),
            comparison->scaling);
    if (good < last) {
        fprintf(stream, ". It first falls under %.0f%% of that at %.0f ranks", 100 * GOOD_SCALING,
                good[1].ranks);
    }
    if (last->lost_in != nullptr) {
        fprintf(stream, ". Of the %s lost at %.0f ranks, the largest part is spent %s",
                SECONDS(last->lost_s), last->ranks, last->lost_in);
    }
}

void runs_conclude(struct comparison *comparison, const profile_set *sets)
{
    LIST_EACH (run, comparison->runs) {
        const struct profile *profile = &sets[run - comparison->runs.items].items[0]->profile;
        const struct finding finding = finding_of(profile);
        run->finding = headline_of(profile, &finding);
    }
    struct text text;
    if (comparison->scaling != nullptr) {
        write_scaling(text_begin(&text), comparison);
    } else {
        write_before_and_after(text_begin(&text), comparison);
    }
    LIST_EACH (run, comparison->runs) {
        if (run->caveat != nullptr && comparison->scaling != nullptr) {
            fprintf(text.stream, ". The run on %.0f rank%s %s", run->ranks,
                    run->ranks == 1 ? "" : "s", run->caveat);
        } else if (run->caveat != nullptr) {
            fprintf(text.stream, ". %s %s", run->run, run->caveat);
        }
    }
    comparison->finding = text_end(&text);
}

void runs_write_sources(FILE *stream, const struct comparison *comparison, enum opal_format format)
{
    LIST_EACH (run, comparison->runs) {
        if (run->run == nullptr) {
            continue;
        }
        struct text text;
        FILE *line = text_begin(&text);
        fprintf(line, "%s is %s", run->run, or_empty(run->file));
        if (run->launches > 1) {
            fprintf(line, " and %.0f more", run->launches - 1);
        }
        if (run->label != nullptr) {
            fprintf(line, ", labelled %s", run->label);
        }
        fprintf(line, ", of \"%.300s\": %s.", or_empty(run->command), or_empty(run->finding));
        fputs(format == OPAL_FORMAT_TABLE ? "\n" : "", stream);
        table_write_line(stream, "p", text_end(&text), format);
        free(text.bytes);
    }
}

static void write_kind(FILE *stream, const struct comparison *comparison, const char *kind,
                       const char *title, enum opal_format format)
{
    comparison_change_list borrowed = {};
    LIST_EACH (row, comparison->changes) {
        if (strcmp(row->kind, kind) == 0) {
            *LIST_ADD(borrowed) = *row;
        }
    }
    struct table table = TABLE_OF(comparison_change_record, borrowed);
    char *whole_title =
        memory_format("%s, for the mean rank%s", title,
                      comparison->scaling != nullptr ? "; the change is from ideal scaling" : "");
    table.name = kind;
    table.title = whole_title;
    table.shown = ROWS_SHOWN;
    table_write(stream, table, format);
    free(whole_title);
    free(borrowed.items);
}

void runs_write_tables(FILE *stream, const struct comparison *comparison, enum opal_format format)
{
    struct table runs = TABLE_OF(comparison_run_record, comparison->runs);
    runs.name = "runs";
    runs.title = "The runs";
    if (format == OPAL_FORMAT_CSV) {
        table_write(stream,
                    comparison->scaling != nullptr
                        ? runs
                        : TABLE_OF(comparison_change_record, comparison->changes),
                    format);
        return;
    }
    table_write(stream, runs, format);
    write_kind(stream, comparison, COMPARISON_TOTAL, "Kinds of time", format);
    write_kind(stream, comparison, COMPARISON_SITE, "Call sites", format);
    write_kind(stream, comparison, COMPARISON_REGION, "Regions", format);
    write_kind(stream, comparison, COMPARISON_FUNCTION, "Functions", format);
}
