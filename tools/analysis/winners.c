#include "tools/analysis/winners.h"

#include <stdlib.h>

#include "tools/analysis/comparison.h"
#include "tools/base/index.h"

#define RECORD struct winner
static const struct field fields[] = {
    {FIELD(collective, TEXT), .heading = "collective"},
    {FIELD(ranks, NUMBER), .heading = "ranks", .unit = OPAL_COUNT},
    {FIELD(bytes, NUMBER), .heading = "size", .unit = OPAL_BYTES},
    {FIELD(fastest, TEXT), .heading = "fastest"},
    {FIELD(ratio, NUMBER), .heading = "times as fast", .unit = OPAL_RATE},
    {FIELD(verdict, TEXT), .heading = "that is"},
    {FIELD(fastest_s, NUMBER), .heading = "its median", .unit = OPAL_SECONDS},
    {FIELD(next, TEXT), .heading = "next"},
    {FIELD(next_s, NUMBER), .heading = "next's median", .unit = OPAL_SECONDS},
    FIELDS_END,
};
const struct record winner_record = {sizeof(RECORD), fields};

struct race {
    const struct bench_row *first;
    const struct bench_row *second;
};

static void enter(struct race *race, const struct bench_row *row)
{
    if (race->first == nullptr || row->median_s < race->first->median_s) {
        race->second = race->first;
        race->first = row;
    } else if (race->second == nullptr || row->median_s < race->second->median_s) {
        race->second = row;
    }
}

static struct winner judge(const struct race *race, double tick_s, size_t races)
{
    struct launch launches[] = {launch_of(race->first), launch_of(race->second)};
    const launch_list first = {.items = &launches[0], .count = 1};
    const launch_list second = {.items = &launches[1], .count = 1};
    struct comparison_rules rules = COMPARISON_USUAL_RULES;
    rules.tick_s = tick_s;
    const struct comparison_row row = comparison_of(&first, &second, &rules, races);
    const bool is_clear = strcmp(row.verdict, COMPARISON_SLOWER) == 0;
    free(row.verdict);
    return (struct winner){.collective = memory_copy_text(race->first->collective),
                           .ranks = race->first->ranks,
                           .bytes = race->first->bytes,
                           .fastest = memory_copy_text(row.ratio > 1 ? race->first->file : nullptr),
                           .fastest_s = race->first->median_s,
                           .next = memory_copy_text(race->second->file),
                           .next_s = race->second->median_s,
                           .ratio = row.ratio,
                           .verdict = memory_copy_text(is_clear ? "clear" : "within chance"),
                           .is_clear = is_clear};
}

winner_list winners_of(const bench_row_list *rows, double tick_s)
{
    LIST_OF(struct race) races = {};
    struct index keys = {};
    size_t contested = 0;
    LIST_EACH (row, *rows) {
        char *key = comparison_key_of(row);
        const size_t id = index_add(&keys, key);
        struct race *race = id < races.count ? &races.items[id] : LIST_ADD(races);
        contested += race->first != nullptr && race->second == nullptr;
        enter(race, row);
        free(key);
    }
    winner_list winners = {};
    LIST_EACH (race, races) {
        if (race->second != nullptr) {
            *LIST_ADD(winners) = judge(race, tick_s, contested);
        }
    }
    free(races.items);
    index_free(&keys);
    return winners;
}
