#include "tools/analysis/changes.h"

#include <stdlib.h>

#include "opal/base/arithmetic.h"
#include "opal/wtime.h"
#include "tools/analysis/functions.h"
#include "tools/analysis/lookup.h"
#include "tools/analysis/site_matching.h"
#include "tools/base/index.h"

/* The rows of one kind, as they are added up launch by launch. */
struct tally {
    comparison_change_list rows;
    struct index keys;
    site_sighting_list sites; /* of each row, as it was last seen */
    bool trusts_lines;
    /* Of the launch that is being added: */
    const struct profile *profile;
    bool is_b;
    double launches;
};

/* Summed over the ranks, but for most_s. */
struct amounts {
    double time_s;
    double wait_s;
    double most_s;
    double count;
};

static void add_amounts(const struct tally *tally, struct comparison_change *row,
                        struct amounts amounts)
{
    const double parts = tally->launches * (double)tally->profile->ranks.count;
    *(tally->is_b ? &row->b_s : &row->a_s) += amounts.time_s / parts;
    *(tally->is_b ? &row->b_wait_s : &row->a_wait_s) +=
        changes_know_waiting(tally->profile) ? amounts.wait_s / parts : NAN;
    *(tally->is_b ? &row->b_most_s : &row->a_most_s) += amounts.most_s / tally->launches;
    *(tally->is_b ? &row->b_count : &row->a_count) += amounts.count / parts;
}

/* Takes the name. */
static size_t row_for(struct tally *tally, const char *key, char *name)
{
    const size_t id = index_add(&tally->keys, key);
    if (id == tally->rows.count) {
        LIST_ADD(tally->rows)->name = name;
    } else {
        free(name);
    }
    return id;
}

static void add_sites(struct tally *tally)
{
    site_sighting_list own = {};
    LIST_EACH (site, tally->profile->sites) {
        *LIST_ADD(own) =
            (struct site_sighting){.site = site, .ranks = (double)tally->profile->ranks.count};
    }
    site_matching_run(&tally->sites, &own, tally->trusts_lines);
    LIST_EACH (sighting, own) {
        const struct profile_site *site = sighting->site;
        if (sighting->match == SITE_UNMATCHED) {
            sighting->match = tally->rows.count;
            LIST_ADD(tally->rows);
            LIST_ADD(tally->sites);
        }
        struct comparison_change *row = &tally->rows.items[sighting->match];
        char *where = lookup_where_text(&site->place, site->called_from);
        tally->sites.items[sighting->match] = *sighting;
        free(row->name);
        row->name = memory_format("%s%s", or_empty(site->name), where);
        free(where);
        if (!tally->is_b && row->was == nullptr && !isnan(site->place.line)) {
            row->was = memory_copy_text(site->place.location);
        }
        add_amounts(tally, row,
                    (struct amounts){.time_s = site->figures.time_s,
                                     .wait_s = site->figures.wait_s,
                                     .most_s = site->figures.rank_max_s,
                                     .count = site->figures.count});
    }
    free(own.items);
}

/* A region is the same if its path is. A very long path is shown by its end. */
static void add_regions(struct tally *tally)
{
    enum {
        LONGEST_PATH = 200
    };
    size_t *open = memory_allocate(WTIME_REGION_MAX_DEPTH + 2, sizeof *open); /* rows, plus one */
    LIST_EACH (region, tally->profile->regions) {
        const size_t depth = (size_t)fmin(region->line.depth, WTIME_REGION_MAX_DEPTH);
        const char *above = open[depth] > 0 ? tally->rows.items[open[depth] - 1].name : "";
        const size_t cut = strlen(above) - OPAL_MIN(strlen(above), (size_t)LONGEST_PATH);
        char *key = memory_format("%zx %s", open[depth], region->name);
        const size_t id = row_for(tally, key,
                                  memory_format("%s%s%s%s", cut > 0 ? "..." : "", above + cut,
                                                open[depth] > 0 ? "/" : "", region->name));
        free(key);
        open[depth + 1] = id + 1;
        add_amounts(tally, &tally->rows.items[id],
                    (struct amounts){.time_s = region->line.total_s,
                                     .wait_s = region->wait_s,
                                     .most_s = region->line.rank_max_s,
                                     .count = region->line.count});
    }
    free(open);
}

static void add_functions(struct tally *tally)
{
    function_row_list functions = functions_of(tally->profile);
    LIST_EACH (function, functions) {
        const char *state = or_empty(function->state);
        char *name = strcmp(state, stack_state_name(STACK_RUNNING)) == 0
                         ? memory_copy_text(function->function)
                         : memory_format("%s, %s", function->function, state);
        const size_t id = row_for(tally, name, name);
        add_amounts(tally, &tally->rows.items[id],
                    (struct amounts){.time_s = function->time_s, .most_s = function->rank_max_s});
    }
    record_free_list(&function_row_record, &functions.any);
    LIST_EACH (row, tally->rows) {
        row->a_wait_s = row->b_wait_s = row->a_count = row->b_count = NAN;
    }
}

/* Balancing changes a function's time on the slowest rank, and leaves its mean as it was. */
static double size_of(const struct comparison_change *row)
{
    return fmax(fabs(or_zero(row->change_s)), fabs(row->most_change_s) / 2);
}

static int largest_first(const void *left, const void *right)
{
    const struct comparison_change *a = left;
    const struct comparison_change *b = right;
    const int order = order_of(size_of(b), size_of(a));
    return order != 0 ? order : strcmp(a->name, b->name);
}

static void add_kind(comparison_change_list *changes, const profile_set *const sides[2],
                     double ideal, const char *kind, void (*add)(struct tally *))
{
    struct tally tally = {.trusts_lines = sides[0]->items[0]->profile.ranks.count !=
                                          sides[1]->items[0]->profile.ranks.count};
    for (int side = 0; side < 2; side++) {
        LIST_EACH (launch, *sides[side]) {
            tally.profile = &(*launch)->profile;
            tally.is_b = side == 1;
            tally.launches = (double)sides[side]->count;
            add(&tally);
        }
    }
    LIST_EACH (row, tally.rows) {
        const size_t index = (size_t)(row - tally.rows.items);
        if (row->was != nullptr &&
            strcmp(row->was, or_empty(tally.sites.items[index].site->place.location)) == 0) {
            free(row->was);
            row->was = nullptr;
        }
        row->kind = memory_copy_text(kind);
        row->change_s = row->b_s - ideal * row->a_s;
        row->most_change_s = row->b_most_s - ideal * row->a_most_s;
    }
    LIST_SORT(tally.rows, largest_first);
    LIST_EACH (row, tally.rows) {
        *LIST_ADD(*changes) = *row;
    }
    free(tally.rows.items);
    free(tally.sites.items);
    index_free(&tally.keys);
}

static bool were_all_sampled(const profile_set *set)
{
    bool were_sampled = true;
    LIST_EACH (launch, *set) {
        were_sampled = were_sampled && (*launch)->profile.stacks.count > 0;
        LIST_EACH (rank, (*launch)->profile.ranks) {
            were_sampled = were_sampled && rank->unsampled == nullptr;
        }
    }
    return were_sampled;
}

void changes_add(comparison_change_list *changes, const profile_set *a, const profile_set *b,
                 double ideal)
{
    const profile_set *const sides[] = {a, b};
    add_kind(changes, sides, ideal, COMPARISON_SITE, add_sites);
    add_kind(changes, sides, ideal, COMPARISON_REGION, add_regions);
    if (were_all_sampled(a) && were_all_sampled(b)) {
        add_kind(changes, sides, ideal, COMPARISON_FUNCTION, add_functions);
    }
}
