#include "tools/report/summary.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "mpi/job/limits.h"
#include "opal/region/summary.h"

#define END                                                                                        \
    {                                                                                              \
        NULL, NULL, OPAL_TEXT                                                                      \
    }
#define FIGURES                                                                                    \
    {"count", "count", OPAL_COUNT}, {"time_s", "time", OPAL_SECONDS},                              \
        {"wait_s", "waiting", OPAL_SECONDS}, {"bytes", "bytes", OPAL_BYTES},                       \
        {"usual_bytes", "usual size", OPAL_BYTES},                                                 \
    {                                                                                              \
        "max_s", NULL, OPAL_SECONDS                                                                \
    }
#define PLACE                                                                                      \
    {"location", "at", OPAL_TEXT},                                                                 \
    {                                                                                              \
        "function", "in", OPAL_TEXT                                                                \
    }

static const struct opal_column end_columns[] = {
    {"rank", "rank", OPAL_COUNT},     {"ended", "ended by", OPAL_TEXT},
    {"in_call", "inside", OPAL_TEXT}, {"in_call_s", "for", OPAL_SECONDS},
    {"where", "where", OPAL_TEXT},    END};
static const struct opal_column blame_columns[] = {{"rank", "late rank", OPAL_COUNT},
                                                   {"wait_s", "others waited", OPAL_SECONDS},
                                                   {"name", "call", OPAL_TEXT},
                                                   PLACE,
                                                   END};
static const struct opal_column call_columns[] = {{"name", "call", OPAL_TEXT}, FIGURES, END};
static const struct opal_column site_columns[] = {{"name", "call", OPAL_TEXT},
                                                  FIGURES,
                                                  PLACE,
                                                  {"callers", "called from", OPAL_TEXT},
                                                  {"file", NULL, OPAL_TEXT},
                                                  {"line", NULL, OPAL_COUNT},
                                                  END};
static const struct opal_column rank_columns[] = {
    {"rank", "rank", OPAL_COUNT},         {"host", "host", OPAL_TEXT},
    {"wall_s", "wall", OPAL_SECONDS},     {"user_s", "user", OPAL_SECONDS},
    {"system_s", "system", OPAL_SECONDS}, {"mpi_s", "in MPI", OPAL_SECONDS},
    {"wait_s", "waiting", OPAL_SECONDS},  {"caused_wait_s", "others waited", OPAL_SECONDS},
    {"exchange_s", NULL, OPAL_SECONDS},   END};

const struct profile_section profile_sections[] = {
    {"ends", "Where the ranks were", end_columns, 4, 64},
    {"blame", "Who kept the others waiting", blame_columns, 3, 10},
    {"calls", "Calls", call_columns, 5, 100},
    {"sites", "Call sites", site_columns, 4, 20},
    {"ranks", "Ranks", rank_columns, 0, 32},
    {"regions", "Regions", opal_region_rank_columns, 0, 500},
    {NULL, NULL, NULL, 0, 0},
};

/* The texts from `first` on, as one. */
static void set_joined(json_object *row, const char *key, const json_object *texts, size_t first,
                       size_t most)
{
    char joined[4096] = "";
    for (size_t i = first; i < opal_json_length(texts) && i - first < most; i++) {
        const size_t length = strlen(joined);
        const char *text = json_object_get_string(opal_json_at(texts, i));
        snprintf(joined + length, sizeof joined - length, "%s%s", i > first ? " < " : "",
                 text != NULL ? text : "");
    }
    opal_json_set_text(row, key, joined);
}

/* The lower end of the fullest class of the histogram. */
static void set_usual_size(json_object *row)
{
    const json_object *sizes = opal_json_get(row, "sizes");
    double most = 0;
    for (int i = 0; i < PROFILE_SIZE_CLASSES && (size_t)i < opal_json_length(sizes); i++) {
        const double count = opal_json_as_number(opal_json_at(sizes, (size_t)i));
        if (count > most) {
            most = count;
            opal_json_set_number(row, "usual_bytes", floor(ldexp(1, i - 1)));
        }
    }
}

static void add_end(json_object *rows, const json_object *rank)
{
    const json_object *backtrace = opal_json_get(rank, "backtrace");
    if (backtrace == NULL) {
        return;
    }
    json_object *row = opal_json_add_row(rows);
    opal_json_copy(row, rank, (const char *[]){"rank", "ended", "in_call", "in_call_s", NULL});
    /* Outside MPI, the first frame with a line is likely to be the program's own. */
    size_t first = 0;
    for (size_t i = opal_json_length(backtrace); i-- > 0;) {
        const char *frame = json_object_get_string(opal_json_at(backtrace, i));
        first = frame != NULL && strstr(frame, "+0x") == NULL ? i : first;
    }
    set_joined(row, "where", backtrace, first, 4);
    if (*opal_json_text(rank, "in_call_site") != '\0') {
        opal_json_set_text(row, "where", opal_json_text(rank, "in_call_site"));
    }
}

static int most_waited_for_first(const void *left, const void *right)
{
    const json_object *a = *(json_object *const *)left;
    const json_object *b = *(json_object *const *)right;
    const double difference =
        opal_json_amount(b, "caused_wait_s") - opal_json_amount(a, "caused_wait_s");
    const double order =
        difference != 0 ? difference : opal_json_amount(a, "rank") - opal_json_amount(b, "rank");
    return (order > 0) - (order < 0);
}

static json_object *section_rows(const json_object *result, const struct profile_section *section,
                                 size_t most)
{
    const bool is_ends = section->columns == end_columns;
    const json_object *source = opal_json_get(result, is_ends ? "ranks" : section->key);
    json_object *rows = json_object_new_array();
    for (size_t i = 0; i < opal_json_length(source); i++) {
        json_object *row = opal_json_at(source, i);
        if (is_ends) {
            add_end(rows, row);
            continue;
        }
        if (opal_json_get(row, "stack") != NULL && i < most) {
            set_joined(row, "callers", opal_json_get(row, "stack"), 1, SIZE_MAX);
        }
        set_usual_size(row);
        json_object_array_add(rows, json_object_get(row));
    }
    if (section->columns == rank_columns && opal_json_length(rows) > most) {
        json_object_array_sort(rows, most_waited_for_first);
    }
    return rows;
}

static void write_line(FILE *stream, const char *tag, const char *text, enum opal_format format)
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

void profile_write_section(FILE *stream, const json_object *result,
                           const struct profile_section *section, size_t most,
                           enum opal_format format)
{
    json_object *rows = section_rows(result, section, most);
    const size_t count = opal_json_length(rows);
    char title[128];
    snprintf(title, sizeof title, count > most ? "%s (%zu of %zu)" : "%s", section->title, most,
             count);
    if (count > 0 && most > 0) {
        fputs(format == OPAL_FORMAT_TABLE ? "\n" : "", stream);
        write_line(stream, "h3", title, format);
    }
    opal_json_table_write(stream, rows, most, section->columns, format);
    json_object_put(rows);
}

/* "0-2, 5", from the gaps between the ranks that are there. Empty if there are none. */
static void list_missing(const json_object *result, char *text, size_t size)
{
    const json_object *ranks = opal_json_get(result, "ranks");
    double next = 0;
    for (size_t i = 0; i <= opal_json_length(ranks); i++) {
        const double rank = i < opal_json_length(ranks)
                                ? opal_json_amount(opal_json_at(ranks, i), "rank")
                                : opal_json_amount(result, "size");
        const size_t length = strlen(text);
        if (rank > next && length + 64 > size) {
            snprintf(text + length, size - length, ", ...");
            return;
        }
        if (rank > next) {
            snprintf(text + length, size - length, rank > next + 1 ? "%s%.0f-%.0f" : "%s%.0f",
                     length > 0 ? ", " : "", next, rank - 1);
        }
        next = fmax(next, rank + 1);
    }
}

static void write_caveat(FILE *stream, bool applies, const char *what, const char *value,
                         enum opal_format format)
{
    char line[400];
    snprintf(line, sizeof line, "%s: %s.", what, value);
    if (applies) {
        write_line(stream, "p", line, format);
    }
}

void profile_write_caveats(FILE *stream, const json_object *result, enum opal_format format)
{
    const json_object *ranks = opal_json_get(result, "ranks");
    const double mismatches = opal_json_amount(result, "mismatched_region_ends");
    const double wall_s = profile_shares_of(result).wall_s;
    double unanalysed = 0;
    double exchange_s = 0;
    double overlapping = 0;
    char missing[256] = "";
    for (size_t i = 0; i < opal_json_length(ranks); i++) {
        const json_object *rank = opal_json_at(ranks, i);
        unanalysed += opal_json_amount(rank, "unanalysed_calls");
        exchange_s += opal_json_amount(rank, "exchange_s");
        overlapping += opal_json_amount(rank, "mpi_s") > opal_json_amount(rank, "wall_s");
    }
    list_missing(result, missing, sizeof missing);
    write_caveat(stream, *missing != '\0', "Missing ranks, which left no figures", missing, format);
    write_caveat(stream, unanalysed > 0, "Collectives whose waiting could not be analysed",
                 opal_exact(unanalysed).text, format);
    write_caveat(stream, exchange_s > fmax(0.03 * wall_s, 0.01),
                 "Time in the profiler's own exchanges, counted as communicating",
                 opal_readable(exchange_s / wall_s, OPAL_SHARE).text, format);
    write_caveat(stream, overlapping > 0,
                 "Ranks whose threads together spent more than the wall time in MPI",
                 opal_exact(overlapping).text, format);
    write_caveat(stream, mismatches > 0,
                 "Region ends ignored because they did not name the innermost region",
                 opal_exact(mismatches).text, format);
}

void profile_write_summary(FILE *stream, const json_object *result, bool in_full)
{
    const struct profile_finding finding = profile_find(result);
    const struct profile_shares all = profile_shares_of(result);
    const size_t ranks = opal_json_length(opal_json_get(result, "ranks"));
    write_line(stream, NULL, finding.text, OPAL_FORMAT_TABLE);
    fprintf(stream,
            "%zu rank%s, %s each: %s outside MPI, %s communicating, %s waiting in collectives\n",
            ranks, ranks == 1 ? "" : "s",
            opal_readable(all.wall_s / (double)ranks, OPAL_SECONDS).text,
            opal_readable(1 - all.mpi_s / all.wall_s, OPAL_SHARE).text,
            opal_readable((all.mpi_s - all.wait_s) / all.wall_s, OPAL_SHARE).text,
            opal_readable(all.wait_s / all.wall_s, OPAL_SHARE).text);
    profile_write_caveats(stream, result, OPAL_FORMAT_TABLE);
    for (const struct profile_section *section = profile_sections; section->key != NULL;
         section++) {
        profile_write_section(stream, result, section,
                              in_full ? section->full_rows : section->brief_rows,
                              OPAL_FORMAT_TABLE);
    }
}
