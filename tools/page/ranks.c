#include "tools/page/ranks.h"

#include <stdlib.h>

#include "mpi/cause/analysis.h"
#include "tools/analysis/functions.h"
#include "tools/analysis/lookup.h"
#include "tools/analysis/shares.h"
#include "tools/page/page.h"

enum {
    MOST_FOR_A_RANK = 6 /* of its activities, and of its functions */
};

struct history {
    double rank;
    char *history; /* a digit for each instant, which is its enum cause_state; "." if unknown */
    double outside_share;
    double communicating_share;
    double wait_share;
    double undecided_share;
};

#define RECORD struct history
static const struct field history_fields[] = {PAGE_DATA(rank, NUMBER),
                                              PAGE_DATA(history, TEXT),
                                              PAGE_DATA(outside_share, NUMBER),
                                              PAGE_DATA(communicating_share, NUMBER),
                                              PAGE_DATA(wait_share, NUMBER),
                                              PAGE_DATA(undecided_share, NUMBER),
                                              FIELDS_END};
static const struct record history_record = {sizeof(RECORD), history_fields};
#undef RECORD

/* A rank's time in one of the profile's states, or in one function. */
struct activity {
    double rank;
    struct profile_state state;
    double function;
    double time_s;
};
typedef LIST_OF(struct activity) activity_list;

#define RECORD struct activity
#define STATE(member) {FIELD_IN(state., member, NUMBER), .traits = FIELD_CSV}
static const struct field state_fields[] = {PAGE_DATA(rank, NUMBER),
                                            STATE(state),
                                            STATE(site),
                                            STATE(before),
                                            STATE(cause),
                                            STATE(region),
                                            PAGE_DATA(time_s, NUMBER),
                                            FIELDS_END};
static const struct record state_record = {sizeof(RECORD), state_fields};
static const struct field function_fields[] = {PAGE_DATA(rank, NUMBER), PAGE_DATA(function, NUMBER),
                                               PAGE_DATA(time_s, NUMBER), FIELDS_END};
static const struct record function_record = {sizeof(RECORD), function_fields};
#undef RECORD

struct name {
    double id;
    char *text;
};
typedef LIST_OF(struct name) name_list;

#define RECORD struct name
static const struct field name_fields[] = {PAGE_DATA(id, NUMBER), PAGE_DATA(text, TEXT),
                                           FIELDS_END};
static const struct record name_record = {sizeof(RECORD), name_fields};

static void write_and_free(FILE *page, const char *name, struct table table)
{
    page_data(page, name, table);
    table_free(table);
}

static void write_histories(FILE *page, const struct profile *profile)
{
    LIST_OF(struct history) rows = {};
    LIST_EACH (rank, profile->ranks) {
        const struct shares own = shares_of_rank(rank);
        char *history = memory_allocate(rank->history.count + 1, 1);
        for (size_t instant = 0; instant < rank->history.count; instant++) {
            const struct profile_state *state = profile_state_at(profile, rank, instant);
            const bool is_known =
                state != nullptr && state->state >= 0 && state->state < CAUSE_STATES;
            history[instant] = (char)(is_known ? '0' + (int)state->state : '.');
        }
        *LIST_ADD(rows) =
            (struct history){.rank = rank->rank,
                             .history = history,
                             .outside_share = share_of(&own, SHARE_OUTSIDE),
                             .communicating_share = share_of(&own, SHARE_COMMUNICATING),
                             .wait_share = share_of(&own, SHARE_WAITING),
                             .undecided_share = share_of(&own, SHARE_UNDECIDED)};
    }
    write_and_free(page, "histories", TABLE_OF(history_record, rows));
}

static int longest_first(const void *left, const void *right)
{
    return order_of((*(struct activity *const *)right)->time_s,
                    (*(struct activity *const *)left)->time_s);
}

/* Empties the map. */
static void keep_longest(activity_list *kept, struct opal_map *activities, double rank)
{
    size_t count = 0;
    struct activity **sorted = memory_checked(opal_map_sorted(activities, longest_first, &count));
    for (size_t i = 0; i < count && i < MOST_FOR_A_RANK && sorted[i]->time_s > 0; i++) {
        sorted[i]->rank = rank;
        *LIST_ADD(*kept) = *sorted[i];
    }
    free(sorted);
    opal_map_free(activities);
}

static bool is_new(struct opal_map *seen, double id)
{
    return map_key(id) != MAP_NO_KEY && ++*MAP_AT(size_t, *seen, 0, map_key(id)) == 1;
}

/* Of only those sites and regions that the activities refer to. */
static void write_names(FILE *page, const struct profile *profile, const activity_list *activities)
{
    struct lookup lookup = lookup_open(profile);
    struct opal_map seen_sites = {};
    struct opal_map seen_regions = {};
    name_list sites = {};
    name_list regions = {};
    LIST_EACH (activity, *activities) {
        const double ids[] = {activity->state.site, activity->state.before};
        const struct profile_region *region = lookup_region(&lookup, activity->state.region);
        for (size_t i = 0; i < OPAL_COUNT_OF(ids); i++) {
            if (is_new(&seen_sites, ids[i])) {
                *LIST_ADD(sites) =
                    (struct name){.id = ids[i], .text = lookup_site_text(&lookup, ids[i], nullptr)};
            }
        }
        if (region != nullptr && is_new(&seen_regions, region->id)) {
            *LIST_ADD(regions) =
                (struct name){.id = region->id, .text = lookup_region_path(&lookup, region)};
        }
    }
    write_and_free(page, "site_names", TABLE_OF(name_record, sites));
    write_and_free(page, "region_names", TABLE_OF(name_record, regions));
    opal_map_free(&seen_sites);
    opal_map_free(&seen_regions);
    lookup_close(&lookup);
}

static void write_states(FILE *page, const struct profile *profile)
{
    activity_list rows = {};
    LIST_EACH (rank, profile->ranks) {
        struct opal_map own = {};
        for (size_t instant = 0; instant < rank->history.count; instant++) {
            const struct profile_state *state = profile_state_at(profile, rank, instant);
            if (state != nullptr) {
                struct activity *activity =
                    MAP_AT(struct activity, own, 0, (uint64_t)(state - profile->states.items));
                activity->state = *state;
                activity->time_s += profile->history_s;
            }
        }
        keep_longest(&rows, &own, rank->rank);
    }
    write_names(page, profile, &rows);
    write_and_free(page, "rank_states", TABLE_OF(state_record, rows));
}

static void write_functions(FILE *page, const struct profile *profile)
{
    struct functions functions = functions_open(profile);
    activity_list rows = {};
    LIST_EACH (rank, profile->ranks) {
        struct opal_map own = {};
        for (size_t i = 0; i + 1 < rank->stack_s.count; i += 2) {
            const struct function_row *row = functions_find(&functions, rank->stack_s.items[i]);
            if (row != nullptr) {
                const uint64_t index = (uint64_t)(row - functions.rows.items);
                struct activity *activity = MAP_AT(struct activity, own, 0, index);
                activity->function = (double)index;
                activity->time_s += fmax(rank->stack_s.items[i + 1], 0);
            }
        }
        keep_longest(&rows, &own, rank->rank);
    }
    page_data(page, "function_names", TABLE_OF(function_row_record, functions.rows));
    write_and_free(page, "rank_functions", TABLE_OF(function_record, rows));
    functions_close(&functions);
}

void page_ranks(FILE *page, const struct profile *profile)
{
    write_histories(page, profile);
    write_states(page, profile);
    write_functions(page, profile);
}
