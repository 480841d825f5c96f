#include "tools/page/bench.h"

#include <stdlib.h>

#include "tools/analysis/winners.h"
#include "tools/base/index.h"
#include "tools/base/text.h"
#include "tools/page/page.h"
#include "tools/report/bench_table.h"

enum {
    ROWS_SHOWN = 24
};

/* "Open MPI v4.1.4 (a.json)", or with its label in place of the MPI. No two results get one name.
 */
static char *name_result(struct index *names, size_t number, const struct origin *origin)
{
    const char *what = origin->label != nullptr ? origin->label : origin->mpi_library;
    char *name = what != nullptr ? memory_format("%.60s (%s)", what, or_empty(origin->file))
                                 : memory_copy_text(or_empty(origin->file));
    if (index_find(names, name) != INDEX_ABSENT) {
        char *taken = name;
        name = memory_format("%s #%zu", taken, number);
        free(taken);
    }
    index_add(names, name);
    return name;
}

static void name_rows(bench_row_list *rows, const result_list *results)
{
    struct index taken = {};
    struct bench_row *row = rows->items;
    LIST_EACH (result, *results) {
        char *name = name_result(&taken, (size_t)(result - results->items) + 1, &result->origin);
        for (size_t i = 0; i < result->bench.results.count; i++, row++) {
            free(row->file);
            row->file = memory_copy_text(name);
        }
        free(name);
    }
    index_free(&taken);
}

struct score {
    const struct winner *best; /* the row with its greatest lead */
    size_t wins;
    size_t clear;
};

static int most_wins_first(const void *left, const void *right)
{
    const struct score *a = left;
    const struct score *b = right;
    int order = order_of((double)b->clear, (double)a->clear);
    order = order != 0 ? order : order_of((double)b->wins, (double)a->wins);
    return order != 0 ? order : strcmp(a->best->fastest, b->best->fastest);
}

static char *headline_of_winners(const winner_list *winners)
{
    LIST_OF(struct score) scores = {};
    struct index names = {};
    LIST_EACH (winner, *winners) {
        if (winner->fastest != nullptr) {
            const size_t id = index_add(&names, winner->fastest);
            struct score *score = id < scores.count ? &scores.items[id] : LIST_ADD(scores);
            if (score->wins++ == 0 || winner->ratio > score->best->ratio) {
                score->best = winner;
            }
            score->clear += winner->is_clear;
        }
    }
    LIST_SORT(scores, most_wins_first);
    struct text text;
    FILE *stream = text_begin(&text);
    fputs(scores.count == 0 ? "Time until the last rank leaves, by message size" : "", stream);
    LIST_EACH (score, scores) {
        const struct winner *best = score->best;
        fprintf(stream,
                "%s%s has the lowest median in %zu of %zu rows, clearly so in %zu, and is up to %s "
                "times as fast, in %s of %s",
                score > scores.items ? ". " : "", best->fastest, score->wins, winners->count,
                score->clear, opal_readable(best->ratio, OPAL_RATE).text, best->collective,
                opal_readable(best->bytes, OPAL_BYTES).text);
    }
    free(scores.items);
    index_free(&names);
    return text_end(&text);
}

void page_bench(FILE *page, const result_list *results)
{
    bench_row_list rows = bench_rows_of(results);
    double tick_s = 0;
    name_rows(&rows, results);
    LIST_EACH (result, *results) {
        tick_s = fmax(tick_s, result->origin.clock.tick_s);
    }
    const winner_list winners = winners_of(&rows, tick_s);
    char *headline = headline_of_winners(&winners);
    page_begin_article(page, headline);
    free(headline);
    LIST_EACH (result, *results) {
        page_origin(page, &result->origin);
    }
    if (winners.count > 0) {
        fputs("<p>Each file is one launch, and launches are taken to differ by 10%. A lead is "
              "clear only if "
              "chance cannot explain it. <code>wtime compare</code> with more launches can "
              "tell smaller ones.</p>\n",
              page);
    }
    page_view(page, "contents");
    page_view(page, "curves");
    struct table table = TABLE_OF(winner_record, winners);
    table.name = "winners";
    table.title = "Who is the fastest";
    table.shown = ROWS_SHOWN;
    table_write(page, table, OPAL_FORMAT_HTML);
    table_free(table);

    table = TABLE_OF(bench_row_record, rows);
    table.name = "results";
    table.title = "All rows";
    table.shown = ROWS_SHOWN;
    table_write(page, table, OPAL_FORMAT_HTML);
    bench_write_legend(page, &rows, OPAL_FORMAT_HTML);
    table_free(table);
    page_end_article(page);
}
