#include "tools/report/ends.h"

#include <stdlib.h>

#include "tools/analysis/deadlock.h"
#include "tools/analysis/finding.h"
#include "tools/base/text.h"
#include "tools/report/rank_list.h"
#include "tools/report/stall_text.h"

enum {
    FRAMES_SHOWN = 4
};

struct end {
    double rank;
    char *ranks;
    char *ended;
    char *in_call;
    double in_call_s;
    char *where;
    char *awaits;
    double peer;
    double tag;
    char *comm;
    bool differs; /* among the ranks of the group */
};

#define RECORD struct end
/* clang-format off */
#define END_FIELDS                                                                                 \
    {FIELD(ended, TEXT), .heading = "ended by"},                                                   \
    {FIELD(in_call, TEXT), .heading = "inside"},                                                   \
    {FIELD(in_call_s, NUMBER), .heading = "for", .unit = OPAL_SECONDS},                            \
    {FIELD(where, TEXT), .heading = "where"},                                                      \
    {FIELD(awaits, TEXT), .heading = "waiting for"}
/* clang-format on */
static const struct field rank_fields[] = {
    {FIELD(rank, NUMBER), .heading = "rank", .unit = OPAL_COUNT},
    END_FIELDS,
    {FIELD(peer, NUMBER), .traits = FIELD_CSV},
    {FIELD(tag, NUMBER), .traits = FIELD_CSV},
    {FIELD(comm, TEXT), .traits = FIELD_CSV},
    FIELDS_END,
};
static const struct record rank_record = {sizeof(RECORD), rank_fields};
static const struct field place_fields[] = {
    {FIELD(ranks, TEXT), .heading = "ranks"}, END_FIELDS, FIELDS_END};
static const struct record place_record = {sizeof(RECORD), place_fields};

/* In a backtrace, the first frame with a line is likely to be the program's own. */
static char *frames_of(const struct profile_rank *rank)
{
    size_t first = 0;
    for (size_t i = rank->backtrace.count; isnan(rank->saved_s) && i-- > 0;) {
        first = isnan(rank->backtrace.items[i].line) ? first : i;
    }
    char *where = nullptr;
    for (size_t i = first; i < rank->backtrace.count && i < first + FRAMES_SHOWN; i++) {
        char *frame = profile_place_text(&rank->backtrace.items[i]);
        if (strcmp(or_empty(rank->backtrace.items[i].function), "_start") != 0) {
            profile_append_caller(&where, frame);
        }
        free(frame);
    }
    return where;
}

static char *where_of(const struct lookup *lookup, const struct profile_rank *rank)
{
    if (rank->in_call_places.count > 0) {
        const struct profile_site *site = lookup_site(lookup, rank->in_site);
        char *where = profile_place_text(rank->in_call_places.items);
        if (site != nullptr && site->called_from != nullptr) {
            profile_append_caller(&where, site->called_from);
        }
        return where;
    }
    char *frames = frames_of(rank);
    if (isnan(rank->saved_s)) {
        return frames;
    }
    char *last = lookup_site_text(lookup, rank->after_site, "the start");
    char *where =
        memory_format("%s%s%s%safter %s", or_empty(rank->doing),
                      rank->doing != nullptr && frames != nullptr ? " in " : "", or_empty(frames),
                      rank->doing != nullptr || frames != nullptr ? ", " : "", last);
    free(frames);
    free(last);
    return where;
}

static void describe_awaits(const struct partners *partners, const struct profile_rank *rank,
                            struct end *end)
{
    const struct profile_await *await = partners_main_await(partners, rank);
    if (await == nullptr || await_is(await, "unknown")) {
        return;
    }
    size_t others = 0;
    LIST_EACH (other, rank->awaits) {
        others += other != await && partners_state(partners, rank, other) == PARTNER_IS_MISSING;
    }
    struct text text;
    stall_write_await(text_begin(&text), partners, rank, await);
    if (others > 0) {
        fprintf(text.stream, ", and %zu more", others);
    }
    end->awaits = text_end(&text);
    stall_write_comm(text_begin(&text), await);
    end->comm = text_end(&text);
    end->peer = partners_awaited_rank(partners, await);
    end->tag = await->tag;
}

static void describe(const struct partners *partners, const struct profile_rank *rank,
                     struct end *end)
{
    const bool is_running = strcmp(or_empty(rank->ended), "running") == 0;
    end->rank = rank->rank;
    end->ended = memory_copy_text(is_running ? nullptr : rank->ended);
    end->in_call = memory_copy_text(rank->in_call);
    end->in_call_s = rank->in_call != nullptr ? rank->in_call_s : rank->stalled_s;
    end->where = where_of(&partners->lookup, rank);
    describe_awaits(partners, rank, end);
}

struct member {
    const struct profile_rank *rank;
    const struct group *group;
};
typedef LIST_OF(struct member) member_list;

struct group {
    size_t ranks;
    double first_rank;
    bool is_named; /* by the finding */
};

static int oddest_first(const void *left, const void *right)
{
    const struct member *a = left;
    const struct member *b = right;
    int order = b->group->is_named - a->group->is_named;
    order = order != 0 ? order : order_of((double)a->group->ranks, (double)b->group->ranks);
    order = order != 0 ? order : order_of(a->group->first_rank, b->group->first_rank);
    return order != 0 ? order : order_of(a->rank->rank, b->rank->rank);
}

static bool has_ended_early(const struct profile_rank *rank)
{
    return rank->backtrace.count > 0 || !isnan(rank->saved_s);
}

static member_list list_members(const struct profile *profile, struct opal_map *groups)
{
    member_list members = {};
    LIST_EACH (rank, profile->ranks) {
        if (has_ended_early(rank)) {
            struct group *group = MAP_AT(struct group, *groups, 0, stall_place_of(rank));
            group->first_rank = group->ranks++ == 0 ? rank->rank : group->first_rank;
            *LIST_ADD(members) = (struct member){.rank = rank, .group = group};
        }
    }
    const struct finding finding = members.count > 0 ? finding_of(profile) : (struct finding){};
    if (finding.kind == FINDING_EARLY_END && finding.rank != nullptr &&
        has_ended_early(finding.rank)) {
        MAP_AT(struct group, *groups, 0, stall_place_of(finding.rank))->is_named = true;
    }
    LIST_SORT(members, oddest_first);
    return members;
}

/* Ranks at one place may wait for different things, and then the first is an example. */
static void describe_group(const struct partners *partners, const struct member *members,
                           struct end *end)
{
    number_list ranks = {};
    describe(partners, members->rank, end);
    free(end->comm);
    for (const struct member *member = members; member < members + members->group->ranks;
         member++) {
        struct end own;
        record_clear(&rank_record, &own);
        describe(partners, member->rank, &own);
        end->differs |= strcmp(or_empty(own.awaits), or_empty(end->awaits)) != 0;
        end->in_call_s = fmax(end->in_call_s, own.in_call_s);
        *LIST_ADD(ranks) = own.rank;
        record_free(&rank_record, &own);
    }
    if (end->differs && end->awaits != nullptr) {
        char *first = end->awaits;
        end->awaits = memory_format("each its own; rank %.0f for %s", end->rank, first);
        free(first);
    }
    struct text text;
    rank_list_write(text_begin(&text), &ranks);
    end->ranks = text_end(&text);
    free(ranks.items);
}

static struct table table_of(const struct profile *profile, const struct record *record)
{
    struct opal_map groups = {};
    struct list ends = {};
    member_list members = list_members(profile, &groups);
    struct partners partners = deadlock_find(profile);
    for (size_t i = 0; i < members.count;
         i += record == &rank_record ? 1 : members.items[i].group->ranks) {
        if (record == &rank_record) {
            describe(&partners, members.items[i].rank, record_append(record, &ends));
        } else {
            describe_group(&partners, &members.items[i], record_append(record, &ends));
        }
    }
    partners_close(&partners);
    free(members.items);
    opal_map_free(&groups);
    return TABLE_OF(*record, ends);
}

static int lowest_rank_first(const void *left, const void *right)
{
    return order_of(((const struct end *)left)->rank, ((const struct end *)right)->rank);
}

struct table ends_by_rank(const struct profile *profile, bool puts_odd_first)
{
    const struct table table = table_of(profile, &rank_record);
    if (!puts_odd_first && table.count > 1) {
        qsort((void *)table.items, table.count, sizeof(struct end), lowest_rank_first);
    }
    return table;
}

struct table ends_by_place(const struct profile *profile)
{
    return table_of(profile, &place_record);
}

bool ends_differ_in_a_place(const struct profile *profile)
{
    const struct table places = ends_by_place(profile);
    bool differs = false;
    for (size_t i = 0; i < places.count; i++) {
        differs |= ((const struct end *)places.items)[i].differs;
    }
    table_free(places);
    return differs;
}
