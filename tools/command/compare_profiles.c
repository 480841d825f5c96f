#include "tools/command/compare_profiles.h"

#include <stdlib.h>

#include "tools/command/command.h"
#include "tools/report/runs_text.h"

typedef LIST_OF(profile_set) set_list;

static size_t ranks_of(const profile_set *set)
{
    return set->items[0]->profile.ranks.count;
}

static int fewest_ranks_first(const void *left, const void *right)
{
    return order_of((double)ranks_of(left), (double)ranks_of(right));
}

static void add_by_ranks(set_list *sets, const result_list *side)
{
    LIST_EACH (launch, *side) {
        profile_set *found = nullptr;
        LIST_EACH (set, *sets) {
            found = ranks_of(set) == launch->profile.ranks.count ? set : found;
        }
        found = found != nullptr ? found : LIST_ADD(*sets);
        *LIST_ADD(*found) = launch;
    }
}

static void free_sets(set_list *sets)
{
    LIST_EACH (set, *sets) {
        free(set->items);
    }
    free(sets->items);
}

/* Such as 'before-*.json' and 'after-*.json', each of 2, 4 and 8 ranks. To take those as launches
 * of one program would mix the two. */
static bool are_two_studies(const result_list *sides, size_t count, size_t rank_counts)
{
    size_t sets = 0;
    for (size_t side = 0; side < count; side++) {
        set_list own = {};
        add_by_ranks(&own, &sides[side]);
        sets += own.count;
        free_sets(&own);
    }
    return sets > count && sets > rank_counts;
}

static void compare_two(const result_list sides[2], const struct comparison_rules *rules,
                        struct comparison *comparison)
{
    profile_set sets[2] = {};
    for (int side = 0; side < 2; side++) {
        LIST_EACH (launch, sides[side]) {
            *LIST_ADD(sets[side]) = launch;
        }
    }
    runs_compare(sets, rules, comparison);
    runs_conclude(comparison, sets);
    free(sets[0].items);
    free(sets[1].items);
}

int compare_profiles(const result_list *sides, size_t count, const struct comparison_rules *rules,
                     bool is_weak, struct comparison *comparison)
{
    set_list sets = {};
    int status = COMMAND_OK;
    for (size_t side = 0; side < count; side++) {
        add_by_ranks(&sets, &sides[side]);
    }
    if (count == 1 && sides->count == 1) {
        status = command_misuse("give another profile to compare this one with");
    } else if (sets.count > 1 && are_two_studies(sides, count, sets.count)) {
        status = command_misuse("the patterns overlap in their numbers of ranks; give one study of "
                                "scaling, or A and B of one number");
    } else if (sets.count > 1) {
        LIST_SORT(sets, fewest_ranks_first);
        runs_scale(sets.items, sets.count, is_weak, comparison);
        runs_conclude(comparison, sets.items);
    } else if (count != 2 || is_weak) {
        status = command_misuse("all these profiles have the same number of ranks, so %s",
                                is_weak ? "--weak does not apply"
                                        : "give just A and B, each pattern in quotes");
    } else {
        compare_two(sides, rules, comparison);
    }
    free_sets(&sets);
    return status;
}
