#include "tools/analysis/unfinished.h"

#include <stdlib.h>

#include "mpi/cause/analysis.h"
#include "mpi/job/limits.h"
#include "tools/analysis/snapshots.h"
#include "tools/base/index.h"
#include "tools/base/map.h"
#include "tools/result/result.h"

static double seconds(int64_t ns)
{
    return (double)ns * 1e-9;
}

/* The analysis has the sites first, and then the callers. */
static struct profile_site *row_at(const struct profile *part, size_t index)
{
    return index < part->sites.count ? &part->sites.items[index]
                                     : &part->callers.items[index - part->sites.count];
}

static void describe_callers(const struct profile *part, struct cause_site *sites)
{
    struct opal_map indices = {};
    for (size_t i = 0; i < part->sites.count; i++) {
        map_set_id(&indices, part->sites.items[i].id, (double)i);
    }
    for (size_t i = 0; i < part->callers.count; i++) {
        const double index = map_id(&indices, part->callers.items[i].site);
        sites[part->sites.count + i].whole = !isnan(index) ? &sites[(size_t)index] : nullptr;
    }
    opal_map_free(&indices);
}

static bool describe(const struct profile *part, struct cause_rank *rank)
{
    rank->log = memory_allocate(1, sizeof *rank->log);
    rank->site_count = part->sites.count + part->callers.count;
    rank->sites = memory_allocate(rank->site_count, sizeof *rank->sites);
    describe_callers(part, rank->sites);
    rank->region_wait_ns = memory_allocate(part->regions.count, sizeof *rank->region_wait_ns);
    /* Caps the total from a damaged file, so that sums of nanoseconds cannot overflow. */
    double left_s = 1e9;
    for (size_t i = 0; i < part->sites.count; i++) {
        const struct profile_figures *figures = &part->sites.items[i].figures;
        const double time_s = fmin(fmax(figures->time_s, 0), left_s);
        rank->sites[i] = (struct cause_site){.time_ns = (int64_t)(time_s * 1e9),
                                             .may_wait = figures->undecided_s > 0};
        left_s -= time_s;
    }
    return snapshots_read(part, rank->log, &rank->known_until_ns);
}

static void add_pair(number_list *pairs, const struct cause_share *share)
{
    *LIST_ADD(*pairs) = share->rank;
    *LIST_ADD(*pairs) = seconds(share->wait_ns);
}

static void take_shares(struct profile *part, const struct cause_findings *findings)
{
    for (size_t i = 0; i < findings->by_cause.capacity; i++) {
        const struct cause_share *share = findings->by_cause.slots[i].value;
        if (share != nullptr) {
            add_pair(&row_at(part, share->site)->waited, share);
        }
    }
    for (size_t i = 0; i < findings->by_partner.capacity; i++) {
        if (findings->by_partner.slots[i].value != nullptr) {
            add_pair(&part->ranks.items->awaited, findings->by_partner.slots[i].value);
        }
    }
}

/* Until now, the part has counted all time in calls that may wait as undecided. */
static void take_sites(struct profile *part, const struct cause_site *sites)
{
    struct index names = {};
    LIST_OF(struct profile_figures *) calls = {};
    LIST_EACH (call, part->calls) {
        if (index_add(&names, call->name) == calls.count) {
            *LIST_ADD(calls) = &call->figures;
        }
    }
    LIST_EACH (site, part->sites) {
        const struct cause_site *found = &sites[site - part->sites.items];
        const double decided_s = or_zero(site->figures.undecided_s) - seconds(found->undecided_ns);
        const size_t call = index_find(&names, or_empty(site->name));
        site->figures.wait_s = seconds(found->wait_ns);
        site->figures.undecided_s = seconds(found->undecided_ns);
        part->ranks.items->wait_s += site->figures.wait_s;
        part->ranks.items->undecided_s = fmax(part->ranks.items->undecided_s - decided_s, 0);
        if (call < calls.count) {
            calls.items[call]->wait_s += site->figures.wait_s;
            calls.items[call]->undecided_s = fmax(calls.items[call]->undecided_s - decided_s, 0);
        }
    }
    LIST_EACH (caller, part->callers) {
        const struct cause_site *found =
            &sites[part->sites.count + (size_t)(caller - part->callers.items)];
        caller->figures.time_s = seconds(found->time_ns);
        caller->figures.wait_s = seconds(found->wait_ns);
    }
    free(calls.items);
    index_free(&names);
}

static double site_id(const struct profile *part, uint32_t index)
{
    return index != CAUSE_NONE ? row_at(part, index)->id : -1;
}

static double region_id(const struct profile *part, uint32_t index)
{
    return index != CAUSE_NONE ? part->regions.items[index].id : -1;
}

/* Stores the history and the stretches as the rank would have written them. */
static void take_history(struct profile *part, const struct cause_findings *findings)
{
    struct profile_rank *rank = part->ranks.items;
    rank->history_s = seconds(findings->history_step_ns);
    rank->history.count = rank->stretches.count = 0;
    CAUSE_EACH (sight, findings->history) {
        *LIST_ADD(rank->history) = sight->state;
        *LIST_ADD(rank->history) = site_id(part, sight->site);
        *LIST_ADD(rank->history) = sight->state == CAUSE_OUTSIDE
                                       ? site_id(part, sight->other)
                                       : (double)cause_id_or_minus_one(sight->other);
        *LIST_ADD(rank->history) = region_id(part, sight->region);
    }
    CAUSE_EACH (stretch, findings->stretches) {
        *LIST_ADD(rank->stretches) = site_id(part, stretch->site_before);
        *LIST_ADD(rank->stretches) = site_id(part, stretch->site_after);
        *LIST_ADD(rank->stretches) = region_id(part, stretch->region);
        *LIST_ADD(rank->stretches) = seconds(stretch->time_ns);
    }
}

static void take_findings(struct profile *part, const struct cause_rank *analysed)
{
    const struct cause_findings *findings = &analysed->findings;
    struct profile_rank *rank = part->ranks.items;
    part->waits_analysed = FLAG_YES;
    rank->snapshots = (double)findings->instants;
    rank->caused_wait_s = seconds(findings->caused_ns);
    rank->caused_computing_s = seconds(findings->caused_computing_ns);
    rank->caused_in_mpi_s = seconds(findings->caused_in_mpi_ns);
    rank->together_s = seconds(findings->together_ns);
    rank->alone_s = seconds(findings->alone_ns);
    rank->alone_from_s = seconds(findings->alone_from_ns);
    rank->clock_error_s = seconds(findings->clock_error_ns);
    rank->phases_s = seconds(findings->length_ns);
    for (const struct cause_phase *phase = findings->phases;
         phase < findings->phases + CAUSE_PHASES; phase++) {
        const int64_t numbers[] = {phase->counted, phase->in_mpi, phase->waiting, phase->undecided,
                                   phase->caused_ns};
        for (size_t i = 0; i < OPAL_COUNT_OF(numbers); i++) {
            *LIST_ADD(rank->phases) = (double)numbers[i];
        }
    }
    LIST_EACH (region, part->regions) {
        region->self_wait_s = seconds(analysed->region_wait_ns[region - part->regions.items]);
    }
    take_sites(part, analysed->sites);
    take_shares(part, findings);
    take_history(part, findings);
}

static int lowest_rank_first(const void *left, const void *right)
{
    return order_of(((const struct profile *)left)->ranks.items->rank,
                    ((const struct profile *)right)->ranks.items->rank);
}

bool unfinished_analyse(profile_list *parts)
{
    struct cause_job job = {.size = (int)fmin(fmax(parts->items->size, 1), RESULT_MAX_RANKS),
                            .ranks = memory_allocate(parts->count, sizeof *job.ranks),
                            .rank_count = parts->count};
    bool is_sound = true;
    job.most_sights = (size_t)profile_most_details(job.size);
    LIST_SORT(*parts, lowest_rank_first);
    for (size_t i = 0; i < parts->count; i++) {
        is_sound &= describe(&parts->items[i], &job.ranks[i]);
        record_free_list(&profile_snapshots_record, &parts->items[i].snapshots.any);
    }
    if (is_sound && !cause_analyse(&job)) {
        memory_run_out();
    }
    for (size_t i = 0; i < parts->count; i++) {
        struct cause_rank *rank = &job.ranks[i];
        if (is_sound) {
            take_findings(&parts->items[i], rank);
        }
        cause_findings_free(&rank->findings);
        cause_log_free(rank->log);
        free(rank->log);
        free(rank->sites);
        free(rank->region_wait_ns);
    }
    free(job.ranks);
    return is_sound;
}
