#include "mpi/bench/tune/winners.h"

#include <stdlib.h>

#include "mpi/bench/extent.h"
#include "opal/base/arithmetic.h"

enum {
    CHECKED_CALLS = 3,
    TINY_BYTES = 8, /* a first size up to this stands for all below it */
};

/* A measured size's rule covers the sizes within a factor of sqrt(2) of it, but no further than the
 * geometric mean with the next measured size. */
static int64_t range_from(const struct bench_series *sizes, size_t index)
{
    const double size = (double)sizes->values[index];
    if (index == 0 && size <= TINY_BYTES) {
        return 0;
    }
    const double below = index > 0 ? (double)sizes->values[index - 1] : 0;
    return (int64_t)ceil(sqrt(size * fmax(below, size / 2)));
}

static int64_t range_end(const struct bench_series *sizes, size_t index)
{
    const double size = (double)sizes->values[index];
    const double above = index + 1 < sizes->count ? (double)sizes->values[index + 1] : INFINITY;
    return (int64_t)fmax(ceil(sqrt(size * fmin(above, 2 * size))), 1);
}

/* Checks an algorithm's results at this size and at both ends of its range, from several roots, and
 * in place too. */
static bool is_right(const struct contest *contest, const struct entrant *entrant, size_t size)
{
    struct bench_settings *settings = memory_allocate(1, sizeof *settings);
    struct bench_team team = entrant->team;
    struct bench_series sizes = {};
    const int64_t unit = bench_describe(team.settings, contest->choice, team.ranks, 0).type.size;
    const int64_t most = contest->sizes.values[contest->sizes.count - 1];
    bench_series_add(&sizes, contest->sizes.values[size]);
    bench_series_add(&sizes, (range_from(&contest->sizes, size) + unit - 1) / unit * unit);
    bench_series_add(&sizes, OPAL_MIN(range_end(&contest->sizes, size) - 1, most) / unit * unit);
    *settings = *team.settings;
    settings->checks = settings->rotates = true;
    settings->sampling.samples = (int64_t)CHECKED_CALLS * MEASURE_PASSES;
    settings->sampling.warmups = 0;
    team.settings = settings;
    int status = WTIME_SUCCESS;
    pick(contest, entrant);
    for (int in_place = 0; in_place <= bench_can_be_in_place(contest->choice->operation->flow);
         in_place++) {
        struct bench_trial trial;
        settings->is_in_place = in_place;
        bench_trial_begin(&trial, &team, contest->choice, &sizes, 1);
        LIST_EACH (point, trial.points) {
            status = status == WTIME_SUCCESS ? bench_take_pass(point) : status;
        }
        bench_trial_end(&trial);
    }
    free(settings);
    return status == WTIME_SUCCESS;
}

static void check_winners(struct contest *contest)
{
    for (size_t size = 0; size < contest->sizes.count; size++) {
        struct entrant *winner = &contest->entrants.items[contest->outcomes[size].challenger];
        if (winner != contest->entrants.items && !winner->is_out &&
            !is_right(contest, winner, size)) {
            put_out(contest, winner, "gives wrong results");
        }
    }
}

static bool is_changed(const struct contest *contest, size_t size)
{
    const size_t challenger = contest->outcomes[size].challenger;
    return challenger != DEFAULT && !contest->entrants.items[challenger].is_out;
}

static double worst_ratio(const struct entrant *entrant, size_t sizes)
{
    double worst = 0;
    for (size_t size = 0; size < sizes; size++) {
        worst = fmax(worst, entrant->heat_ratios[size]);
    }
    return worst;
}

/* How many of the smallest sizes it takes to include all that have no winner and are quick enough
 * for a lookup to slow them noticeably. 0 if the collective gets no rule anyway. */
static size_t count_quick_sizes(const struct contest *contest)
{
    const struct entrant *usual = &contest->entrants.items[DEFAULT];
    size_t quick = 0;
    bool has_rule = false;
    for (size_t size = 0; size < contest->sizes.count; size++) {
        has_rule = has_rule || is_changed(contest, size);
        if (!is_changed(contest, size) &&
            usual->heat_ratios[size] > 1 + contest->terms->threshold / 4) {
            quick = size + 1;
        }
    }
    return has_rule && usual->algorithm.value == 0 ? quick : 0;
}

/* Once a collective has rules, every call pays for looking them up, which shows at the quickest
 * sizes, and more so for each rule before theirs. So those sizes all get one algorithm, the filler:
 * the one whose worst ratio among them is lowest. If even that is too slow, the collective gets no
 * rules. */
static void pay_for_lookup(struct contest *contest, int ranks)
{
    const struct entrant *entrants = contest->entrants.items;
    const size_t quick = count_quick_sizes(contest);
    size_t best = DEFAULT;
    for (size_t i = 1; i < contest->entrants.count; i++) {
        best = !entrants[i].is_out &&
                       worst_ratio(&entrants[i], quick) < worst_ratio(&entrants[best], quick)
                   ? i
                   : best;
    }
    for (size_t size = 0; size < quick && best != DEFAULT; size++) {
        best = is_right(contest, &entrants[best], size) ? best : DEFAULT;
    }
    const bool is_worth_it = worst_ratio(&entrants[best], quick) <= 1 + contest->terms->threshold;
    for (size_t size = 0; size < contest->sizes.count; size++) {
        if (!is_worth_it || (size < quick && contest->outcomes[size].challenger != best)) {
            contest->outcomes[size].challenger = DEFAULT;
        }
    }
    if (!is_worth_it) {
        *LIST_ADD(contest->tuning->notes) = memory_format(
            "%s on %d ranks could gain at some sizes, but looking those up would slow the others.",
            contest->choice->name, ranks);
    } else if (best != DEFAULT) {
        *LIST_ADD(contest->tuning->notes) = memory_format(
            "Up to %s, %s on %d ranks uses %s throughout, which makes up for looking up its rules.",
            opal_readable((double)contest->sizes.values[quick - 1], OPAL_BYTES).text,
            contest->choice->name, ranks, entrants[best].algorithm.name);
        contest->filled = quick;
        contest->filler = best;
    }
}

static void record(const struct contest *contest, int ranks, tune_rule_list *rules)
{
    /* The export line for the file cancels an algorithm that the user has forced, so the file needs
     * rules that keep it. */
    const bool was_forced = contest->entrants.items[DEFAULT].algorithm.value != 0;
    for (size_t size = 0; size < contest->sizes.count; size++) {
        const struct outcome *outcome = &contest->outcomes[size];
        const struct entrant *winner = &contest->entrants.items[outcome->challenger];
        winner = is_changed(contest, size) ? winner : contest->entrants.items;
        struct tuning_row *row = record_append(&tuning_row_record, &contest->tuning->results.any);
        row->collective = memory_copy_text(contest->choice->name);
        row->ranks = ranks;
        row->bytes = (double)contest->sizes.values[size];
        row->tried = (double)contest->entrants.count - 1;
        row->default_s = outcome->default_s;
        if (winner != contest->entrants.items) {
            row->algorithm = memory_copy_text(winner->algorithm.name);
            row->tuned_s = outcome->default_s * outcome->ratio.median;
            row->ratio = outcome->ratio.median;
            row->ratio_low = outcome->ratio.median_low;
            row->ratio_high = outcome->ratio.median_high;
        }
        winner = size < contest->filled ? &contest->entrants.items[contest->filler] : winner;
        if (winner != contest->entrants.items || was_forced) {
            *LIST_ADD(*rules) = (struct tune_rule){.collective = contest->choice->name,
                                                   .ranks = ranks,
                                                   .from_bytes = range_from(&contest->sizes, size),
                                                   .end_bytes = range_end(&contest->sizes, size),
                                                   .algorithm = winner->algorithm,
                                                   .was_forced = was_forced};
        }
    }
}

void winners_record(struct contest *contest, int ranks, tune_rule_list *rules)
{
    check_winners(contest);
    pay_for_lookup(contest, ranks);
    record(contest, ranks, rules);
}
