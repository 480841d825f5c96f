#include "tools/report/sections.h"

#include <stdlib.h>
#include <strings.h>

#include "opal/base/arithmetic.h"
#include "tools/analysis/shares.h"
#include "tools/report/table.h"

enum {
    FRAMES_SHOWN = 4
};

static const struct {
    const char *name;
    const char *title;
    size_t rows[3]; /* by enum section_length */
} sections[SECTIONS] = {
    [SECTION_ENDS] = {"ends", "Where the ranks were", {4, 64, SIZE_MAX}},
    [SECTION_BLAME] = {"blame",
                       "Who kept the others waiting, summed over those",
                       {3, 10, SIZE_MAX}},
    [SECTION_CALLS] = {"calls", "Calls, summed over the ranks", {5, 100, SIZE_MAX}},
    [SECTION_SITES] = {"sites", "Call sites, summed over the ranks", {4, 20, SIZE_MAX}},
    [SECTION_RANKS] = {"ranks", "Ranks", {0, 32, SIZE_MAX}},
    [SECTION_REGIONS] = {"regions", "Regions", {0, 500, SIZE_MAX}},
    [SECTION_THREADS] = {"threads", "Threads that call MPI", {4, 32, SIZE_MAX}},
    [SECTION_PHASES] = {"phases", "Over the run", {0, 100, SIZE_MAX}},
};

enum section section_named(const char *name)
{
    enum section section = 0;
    while (section < SECTIONS && strcasecmp(name, sections[section].name) != 0) {
        section++;
    }
    return section;
}

/* Where a rank was when it ended early. */
struct end {
    double rank;
    char *ended;
    char *in_call;
    double in_call_s;
    char *where;
};

#define RECORD struct end
static const struct field end_fields[] = {
    {FIELD(rank, NUMBER), .heading = "rank", .unit = OPAL_COUNT},
    {FIELD(ended, TEXT), .heading = "ended by"},
    {FIELD(in_call, TEXT), .heading = "inside"},
    {FIELD(in_call_s, NUMBER), .heading = "for", .unit = OPAL_SECONDS},
    {FIELD(where, TEXT), .heading = "where"},
    FIELDS_END,
};
static const struct record end_record = {sizeof(RECORD), end_fields};
#undef RECORD

struct thread {
    double rank;
    double thread;
    double outside_share;
    double communicating_share;
    double wait_share;
    double undecided_share;
};

#define RECORD struct thread
static const struct field thread_fields[] = {
    {FIELD(rank, NUMBER), .heading = "rank", .unit = OPAL_COUNT},
    {FIELD(thread, NUMBER), .heading = "thread", .unit = OPAL_COUNT},
    {FIELD(outside_share, NUMBER), .heading = "outside MPI", .unit = OPAL_SHARE},
    {FIELD(communicating_share, NUMBER), .heading = "communicating", .unit = OPAL_SHARE},
    {FIELD(wait_share, NUMBER), .heading = "waiting", .unit = OPAL_SHARE},
    {FIELD(undecided_share, NUMBER), .heading = "undecided", .unit = OPAL_SHARE},
    FIELDS_END,
};
static const struct record thread_record = {sizeof(RECORD), thread_fields};

/* Outside MPI, the first frame with a line is likely to be the program's own. */
static char *where_of(const struct profile_rank *rank)
{
    if (rank->in_call_places.count > 0) {
        return profile_place_text(rank->in_call_places.items);
    }
    size_t first = 0;
    for (size_t i = rank->backtrace.count; i-- > 0;) {
        first = isnan(rank->backtrace.items[i].line) ? first : i;
    }
    char *where = NULL;
    for (size_t i = first; i < rank->backtrace.count && i < first + FRAMES_SHOWN; i++) {
        char *frame = profile_place_text(&rank->backtrace.items[i]);
        profile_append_caller(&where, frame);
        free(frame);
    }
    return where;
}

static void write_rows(FILE *stream, enum section section, struct table table, size_t most,
                       enum opal_format format)
{
    char title[128];
    snprintf(title, sizeof title, table.count > most ? "%s (%zu of %zu)" : "%s",
             sections[section].title, most, table.count);
    table.count = OPAL_MIN(table.count, most);
    if (table.count > 0) {
        fputs(format == OPAL_FORMAT_TABLE ? "\n" : "", stream);
        table_write_line(stream, "h3", title, format);
    }
    table_write(stream, table, format);
}

static void write_ends(FILE *stream, const struct profile *profile, size_t most,
                       enum opal_format format)
{
    LIST_OF(struct end) ends = {0};
    LIST_EACH (rank, profile->ranks) {
        if (rank->backtrace.count > 0) {
            *LIST_ADD(ends) = (struct end){.rank = rank->rank,
                                           .ended = memory_copy_text(rank->ended),
                                           .in_call = memory_copy_text(rank->in_call),
                                           .in_call_s = rank->in_call_s,
                                           .where = where_of(rank)};
        }
    }
    write_rows(stream, SECTION_ENDS, TABLE_OF(end_record, ends), most, format);
    record_free_list(&end_record, &ends.any);
}

static double item_or_zero(const number_list *list, size_t index)
{
    return index < list->count ? list->items[index] : 0;
}

static void write_threads(FILE *stream, const struct profile *profile, size_t most,
                          enum opal_format format)
{
    LIST_OF(struct thread) threads = {0};
    LIST_EACH (rank, profile->ranks) {
        for (size_t i = 0; i < rank->thread_mpi_s.count; i++) {
            const struct shares own = shares_from(rank->wall_s, rank->thread_mpi_s.items[i],
                                                  item_or_zero(&rank->thread_wait_s, i),
                                                  item_or_zero(&rank->thread_undecided_s, i));
            *LIST_ADD(threads) =
                (struct thread){.rank = rank->rank,
                                .thread = (double)i,
                                .outside_share = share_of(&own, SHARE_OUTSIDE),
                                .communicating_share = share_of(&own, SHARE_COMMUNICATING),
                                .wait_share = share_of(&own, SHARE_WAITING),
                                .undecided_share = share_of(&own, SHARE_UNDECIDED)};
        }
    }
    write_rows(stream, SECTION_THREADS, TABLE_OF(thread_record, threads), most, format);
    free(threads.items);
}

static int most_waited_for_first(const void *left, const void *right)
{
    const struct profile_rank *a = left;
    const struct profile_rank *b = right;
    const int order = order_of(b->caused_wait_s, a->caused_wait_s);
    return order != 0 ? order : order_of(a->rank, b->rank);
}

static void write_ranks(FILE *stream, const struct profile *profile, size_t most,
                        enum opal_format format)
{
    LIST_OF(struct profile_rank) borrowed = {0};
    LIST_EACH (rank, profile->ranks) {
        *LIST_ADD(borrowed) = *rank;
    }
    if (borrowed.count > most) {
        LIST_SORT(borrowed, most_waited_for_first);
    }
    write_rows(stream, SECTION_RANKS, TABLE_OF(profile_rank_record, borrowed), most, format);
    free(borrowed.items);
}

void section_write(FILE *stream, const struct profile *profile, enum section section,
                   enum section_length length, enum opal_format format)
{
    const size_t most = sections[section].rows[length];
    const struct table plain[SECTIONS] = {
        [SECTION_BLAME] = TABLE_OF(profile_blame_record, profile->blame),
        [SECTION_CALLS] = TABLE_OF(profile_call_record, profile->calls),
        [SECTION_SITES] = TABLE_OF(profile_site_record, profile->sites),
        [SECTION_REGIONS] = TABLE_OF(profile_region_record, profile->regions),
        [SECTION_PHASES] = TABLE_OF(profile_phase_record, profile->phases),
    };
    if (section == SECTION_ENDS) {
        write_ends(stream, profile, most, format);
    } else if (section == SECTION_THREADS) {
        write_threads(stream, profile, most, format);
    } else if (section == SECTION_RANKS) {
        write_ranks(stream, profile, most, format);
    } else {
        write_rows(stream, section, plain[section], most, format);
    }
}
