#include "tools/report/sections.h"

#include <stdlib.h>
#include <strings.h>

#include "tools/analysis/code.h"
#include "tools/analysis/common_span.h"
#include "tools/analysis/functions.h"
#include "tools/analysis/hosts.h"
#include "tools/analysis/shares.h"
#include "tools/report/ends.h"

static const struct {
    const char *name;
    const char *title;
    size_t rows[3]; /* by enum section_length */
} sections[SECTIONS] = {
    [SECTION_PLACES] = {"places", "Where the ranks were, the odd ones first", {4, 32, SIZE_MAX}},
    [SECTION_ENDS] = {"ends", "Rank by rank", {0, 32, SIZE_MAX}},
    [SECTION_BLAME] = {"blame",
                       "Who kept the others waiting, summed over those",
                       {3, 10, SIZE_MAX}},
    [SECTION_CODE] = {"code",
                      "What a slow rank does for longer than the others",
                      {0, 12, SIZE_MAX}},
    [SECTION_CALLERS] = {"callers",
                         "Callers of the sites, summed over the ranks",
                         {0, 12, SIZE_MAX}},
    [SECTION_FUNCTIONS] = {"functions",
                           "Outside MPI, by function, summed over the ranks",
                           {0, 12, SIZE_MAX}},
    [SECTION_CALLS] = {"calls", "Calls, summed over the ranks", {5, 100, SIZE_MAX}},
    [SECTION_SITES] = {"sites", "Call sites, summed over the ranks", {4, 20, SIZE_MAX}},
    [SECTION_HOSTS] = {"hosts", "Hosts", {0, 16, SIZE_MAX}},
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

static void write_rows(FILE *stream, enum section section, struct table table, size_t most,
                       enum opal_format format)
{
    table.name = sections[section].name;
    table.title = sections[section].title;
    table.shown = most < table.count ? most : 0;
    table_write(stream, table, format);
}

static void write_and_free(FILE *stream, enum section section, struct table table, size_t most,
                           enum opal_format format)
{
    write_rows(stream, section, table, most, format);
    table_free(table);
}

/* In a terminal, the row for each rank adds to those of the places only if the ranks at one place
 * wait for different things. */
static void write_ends(FILE *stream, const struct profile *profile, size_t most,
                       enum opal_format format)
{
    if (most == SIZE_MAX || format == OPAL_FORMAT_HTML || ends_differ_in_a_place(profile)) {
        write_and_free(stream, SECTION_ENDS, ends_by_rank(profile, most != SIZE_MAX), most, format);
    }
}

static void write_code(FILE *stream, const struct profile *profile, size_t most,
                       enum opal_format format)
{
    struct common_span span = common_span_of(profile);
    const struct finding finding = finding_of_waiting(span.profile);
    struct code code = code_of(span.profile, &finding);
    write_rows(stream, SECTION_CODE, TABLE_OF(code_row_record, code.rows), most, format);
    code_free(&code);
    common_span_free(&span);
}

/* In a part of the run, the rows that have no time in it are last, and are left out. */
#define TABLE_WITH_TIME(record, list)                                                              \
    with_time(profile, TABLE_OF(record, list), offsetof(typeof(*(list).items), figures))

static struct table with_time(const struct profile *profile, struct table table, size_t offset)
{
    while (profile->scope != nullptr && table.count > 0 &&
           ((const struct profile_figures *)((const char *)table.items +
                                             (table.count - 1) * table.record->size + offset))
                   ->time_s == 0) {
        table.count--;
    }
    return table;
}

static double item_or_zero(const number_list *list, size_t index)
{
    return index < list->count ? list->items[index] : 0;
}

static void write_threads(FILE *stream, const struct profile *profile, size_t most,
                          enum opal_format format)
{
    LIST_OF(struct thread) threads = {};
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
    LIST_OF(struct profile_rank) borrowed = {};
    LIST_EACH (rank, profile->ranks) {
        *LIST_ADD(borrowed) = *rank;
    }
    if (borrowed.count > most) {
        LIST_SORT(borrowed, most_waited_for_first);
    }
    write_rows(stream, SECTION_RANKS, TABLE_OF(profile_rank_record, borrowed), most, format);
    free(borrowed.items);
}

static void write_hosts(FILE *stream, const struct profile *profile, size_t most,
                        enum opal_format format)
{
    const host_row_list hosts = hosts_of(profile);
    const struct table table = TABLE_OF(host_row_record, hosts);
    if (hosts.count > 1 || most == SIZE_MAX) {
        write_rows(stream, SECTION_HOSTS, table, most, format);
    }
    table_free(table);
}

bool section_applies(const struct profile *profile, enum section section)
{
    return profile->scope == nullptr || (section != SECTION_REGIONS && section != SECTION_PHASES &&
                                         section != SECTION_THREADS && section > SECTION_ENDS);
}

void section_write(FILE *stream, const struct profile *profile, enum section section,
                   enum section_length length, enum opal_format format)
{
    const size_t most = sections[section].rows[length];
    const struct table plain[SECTIONS] = {
        [SECTION_BLAME] = TABLE_OF(profile_blame_record, profile->blame),
        [SECTION_CALLS] = TABLE_WITH_TIME(profile_call_record, profile->calls),
        [SECTION_SITES] = TABLE_WITH_TIME(profile_site_record, profile->sites),
        [SECTION_CALLERS] = TABLE_WITH_TIME(profile_caller_record, profile->callers),
        [SECTION_REGIONS] = TABLE_OF(profile_region_record, profile->regions),
        [SECTION_PHASES] = TABLE_OF(profile_phase_record, profile->phases),
    };
    if (most == 0 || !section_applies(profile, section)) {
        return;
    }
    switch (section) {
    case SECTION_PLACES:
        write_and_free(stream, section, ends_by_place(profile), most, format);
        break;
    case SECTION_ENDS:
        write_ends(stream, profile, most, format);
        break;
    case SECTION_CODE:
        write_code(stream, profile, most, format);
        break;
    case SECTION_FUNCTIONS: {
        const function_row_list functions = functions_of(profile);
        write_and_free(stream, section, TABLE_OF(function_row_record, functions), most, format);
        break;
    }
    case SECTION_THREADS:
        write_threads(stream, profile, most, format);
        break;
    case SECTION_HOSTS:
        write_hosts(stream, profile, most, format);
        break;
    case SECTION_RANKS:
        write_ranks(stream, profile, most, format);
        break;
    default:
        write_rows(stream, section, plain[section], most, format);
    }
}
