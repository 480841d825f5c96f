#include "tools/analysis/window.h"

#include <stdlib.h>

#include "mpi/cause/analysis.h"
#include "mpi/cause/company.h"
#include "opal/base/arithmetic.h"
#include "tools/analysis/booking.h"
#include "tools/analysis/merge_sites.h"
#include "tools/result/derive.h"

struct cutting {
    struct profile *profile;
    struct window window;
    struct lookup lookup;
    struct opal_map regions; /* the ids of those that are inside the window's */
    struct index calls;
    struct blames blames;
    size_t instants;
    size_t *waiting; /* how many ranks were, by instant */
};

/* Whether the region's path ends with `path`. A region's name may itself contain slashes. */
static bool has_path(const struct lookup *lookup, const struct profile_region *region,
                     const char *path)
{
    for (size_t length = strlen(path); region != nullptr; region = lookup_parent(lookup, region)) {
        const size_t own = strlen(region->name);
        if (own > length || strncmp(path + length - own, region->name, own) != 0) {
            return false;
        }
        if (own == length || path[length - own - 1] != '/') {
            return own == length;
        }
        length -= own + 1;
    }
    return false;
}

static bool is_chosen(const struct cutting *cutting, double region)
{
    return cutting->window.region == nullptr || !isnan(map_id(&cutting->regions, region));
}

static void choose_regions(struct cutting *cutting)
{
    LIST_EACH (region, cutting->profile->regions) {
        const struct profile_region *parent = lookup_parent(&cutting->lookup, region);
        if (has_path(&cutting->lookup, region, cutting->window.region) ||
            (parent != nullptr && is_chosen(cutting, parent->id))) {
            map_set_id(&cutting->regions, region->id, 1);
        }
    }
}

static bool is_within(const struct cutting *cutting, double at_s, double region)
{
    return at_s >= cutting->window.from_s && at_s < cutting->window.to_s &&
           is_chosen(cutting, region);
}

/* Null outside the window. */
static const struct profile_state *state_within(const struct cutting *cutting,
                                                const struct profile_rank *rank, size_t instant)
{
    const struct profile_state *state = profile_state_at(cutting->profile, rank, instant);
    return state != nullptr && state->state >= 0 && state->state < CAUSE_PAUSED &&
                   is_within(cutting, ((double)instant + 0.5) * cutting->profile->history_s,
                             state->region)
               ? state
               : nullptr;
}

static void clear_figures(struct profile_figures *figures)
{
    free(figures->sizes.items);
    free(figures->size_bytes.items);
    *figures = (struct profile_figures){.count = NAN,
                                        .bytes = NAN,
                                        .usual_bytes = NAN,
                                        .max_s = NAN,
                                        .ranks = NAN,
                                        .rank_min_s = NAN,
                                        .min_rank = NAN,
                                        .rank_max_s = NAN,
                                        .max_rank = NAN};
}

/* Clears everything but the rank's identity, history and samples. */
static void clear_rank(struct profile_rank *rank)
{
    struct profile_rank kept;
    record_clear(&profile_rank_record, &kept);
    const struct profile_rank all = *rank;
    kept.rank = all.rank;
    kept.host = all.host;
    kept.binding = all.binding;
    kept.unsampled = all.unsampled;
    kept.history = all.history;
    kept.samples = all.samples;
    rank->host = rank->binding = rank->unsampled = nullptr;
    rank->history = rank->samples = (number_list){};
    record_free(&profile_rank_record, rank);
    kept.wall_s = kept.outside_s = kept.mpi_s = kept.wait_s = kept.undecided_s = kept.snapshots = 0;
    kept.caused_wait_s = kept.caused_computing_s = kept.caused_in_mpi_s = 0;
    kept.together_s = kept.alone_s = 0;
    *rank = kept;
}

static void clear(struct cutting *cutting)
{
    struct profile *profile = cutting->profile;
    cutting->calls = booking_index_calls(profile);
    LIST_EACH (call, profile->calls) {
        clear_figures(&call->figures);
    }
    LIST_EACH (site, profile->sites) {
        clear_figures(&site->figures);
    }
    LIST_EACH (caller, profile->callers) {
        clear_figures(&caller->figures);
    }
    LIST_EACH (rank, profile->ranks) {
        clear_rank(rank);
        cutting->instants = OPAL_MAX(cutting->instants, rank->history.count);
    }
    record_free_list(&profile_blame_record, &profile->blame.any);
}

static void book_call(struct cutting *cutting, const struct profile_state *state)
{
    const struct lookup *lookup = &cutting->lookup;
    const double step_s = cutting->profile->history_s;
    const struct booking booking = {.time_s = step_s,
                                    .wait_s = state->state == CAUSE_WAITING ? step_s : 0,
                                    .undecided_s = state->state == CAUSE_UNDECIDED ? step_s : 0};
    if (booking_add(lookup, &cutting->calls, state->site, booking) &&
        state->state == CAUSE_WAITING && state->cause >= 0) {
        blames_add(&cutting->blames, lookup_whole_site(lookup, state->site)->id,
                   lookup_site(lookup, state->site)->id, state->cause, step_s);
    }
}

/* Charges one instant of waiting to the rank that caused it, which need not be in the window's
 * region itself. */
static void charge(const struct cutting *cutting, const struct profile_state *state, size_t instant)
{
    struct profile_rank *cause = lookup_rank(&cutting->lookup, state->cause);
    const struct profile_state *doing =
        cause != nullptr ? profile_state_at(cutting->profile, cause, instant) : nullptr;
    if (cause != nullptr) {
        const bool computes =
            doing != nullptr && (doing->state == CAUSE_OUTSIDE || doing->state == CAUSE_PAUSED);
        cause->caused_wait_s += cutting->profile->history_s;
        *(computes ? &cause->caused_computing_s : &cause->caused_in_mpi_s) +=
            cutting->profile->history_s;
    }
}

static void count_instants(struct cutting *cutting, struct profile_rank *rank)
{
    const double step_s = cutting->profile->history_s;
    for (size_t instant = 0; instant < rank->history.count; instant++) {
        const struct profile_state *state = state_within(cutting, rank, instant);
        if (state == nullptr) {
            continue;
        }
        rank->snapshots++;
        rank->wall_s += step_s;
        *(state->state == CAUSE_OUTSIDE ? &rank->outside_s : &rank->mpi_s) += step_s;
        rank->undecided_s += state->state == CAUSE_UNDECIDED ? step_s : 0;
        if (state->state == CAUSE_OUTSIDE) {
            const double stretch[STRETCH_NUMBERS] = {state->before, state->site, state->region,
                                                     step_s};
            for (size_t i = 0; i < STRETCH_NUMBERS; i++) {
                *LIST_ADD(rank->stretches) = stretch[i];
            }
        } else {
            book_call(cutting, state);
        }
        if (state->state == CAUSE_WAITING) {
            rank->wait_s += step_s;
            cutting->waiting[instant]++;
            charge(cutting, state, instant);
        }
    }
}

/* Fills in the rank's together_s, alone_s and stack times, and blanks the history and the samples
 * outside the window. */
static void survey(const struct cutting *cutting, struct profile_rank *rank)
{
    const size_t ranks = cutting->profile->ranks.count;
    const double step_s = cutting->profile->history_s;
    struct cause_company company = {};
    for (size_t instant = 0; instant < rank->history.count; instant++) {
        const struct profile_state *state = state_within(cutting, rank, instant);
        const bool works = state != nullptr && state->state == CAUSE_OUTSIDE;
        cause_company_add(&company, works, cutting->waiting[instant], ranks);
        rank->history.items[instant] = state != nullptr ? rank->history.items[instant] : -1;
    }
    rank->together_s = (double)company.together * step_s;
    rank->alone_s = (double)company.alone * step_s;
    rank->alone_from_s = company.alone > 0 ? (double)company.alone_from * step_s : NAN;
    for (size_t i = 0; i + SAMPLE_NUMBERS <= rank->samples.count; i += SAMPLE_NUMBERS) {
        double *sample = &rank->samples.items[i];
        sample[3] = is_within(cutting, sample[0], sample[2]) ? sample[3] : 0;
        *LIST_ADD(rank->stack_s) = sample[1];
        *LIST_ADD(rank->stack_s) = sample[3];
    }
}

static void cut_phases(const struct cutting *cutting)
{
    struct profile *profile = cutting->profile;
    size_t kept = 0;
    LIST_EACH (phase, profile->phases) {
        if (phase->to_s > cutting->window.from_s && phase->from_s < cutting->window.to_s) {
            profile->phases.items[kept++] = *phase;
        }
    }
    profile->phases.count = kept;
}

static char *describe(struct window window, double length_s)
{
    const bool is_timed = window.from_s > 0 || isfinite(window.to_s);
    char *times = memory_format("from %s to %s", opal_readable(window.from_s, OPAL_SECONDS).text,
                                opal_readable(fmin(window.to_s, length_s), OPAL_SECONDS).text);
    char *text =
        memory_format("%s%.200s%s%s", window.region != nullptr ? "in region " : "",
                      or_empty(window.region), window.region != nullptr && is_timed ? ", " : "",
                      is_timed || window.region == nullptr ? times : "");
    free(times);
    return text;
}

static bool cut(struct cutting *cutting, struct problem *problem)
{
    struct profile *profile = cutting->profile;
    if (cutting->window.region != nullptr) {
        choose_regions(cutting);
        if (cutting->regions.count == 0) {
            return problem_is(problem, "it has no region \"%.100s\"; --section regions lists them",
                              cutting->window.region);
        }
    }
    clear(cutting);
    const double length_s = (double)cutting->instants * profile->history_s;
    double snapshots = 0;
    cutting->waiting = memory_allocate(cutting->instants, sizeof *cutting->waiting);
    LIST_EACH (rank, profile->ranks) {
        count_instants(cutting, rank);
        snapshots += rank->snapshots;
    }
    LIST_EACH (rank, profile->ranks) {
        survey(cutting, rank);
    }
    cut_phases(cutting);
    profile->scope = describe(cutting->window, length_s);
    return snapshots > 0 || problem_is(problem,
                                       "no snapshot fell there: they end at %s, with the last call "
                                       "that a rank completed, and there is one every %s",
                                       opal_readable(length_s, OPAL_SECONDS).text,
                                       opal_readable(profile->history_s, OPAL_SECONDS).text);
}

bool window_apply(struct profile *profile, struct window window, struct problem *problem)
{
    if (!(profile->history_s > 0 && profile->history_s < 1e9) || profile->states.count == 0) {
        return problem_is(problem,
                          "it has no history to take a part of: it is from wtime 0.1, or its "
                          "waiting was not analysed");
    }
    struct cutting cutting = {.profile = profile, .window = window, .lookup = lookup_open(profile)};
    const bool is_cut = cut(&cutting, problem);
    lookup_close(&cutting.lookup);
    blames_store(&cutting.blames, profile);
    merge_sort_sites(profile);
    profile_derive(profile);
    opal_map_free(&cutting.regions);
    index_free(&cutting.calls);
    free(cutting.waiting);
    return is_cut;
}
