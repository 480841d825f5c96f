/* The best of many algorithms looks better than it is, by luck. So a first race, the heat, picks a
 * challenger for each size, and a final with fresh samples decides between it and the default. All
 * ranks get each pass's median, and so decide alike. */
#include "mpi/bench/tune/contest.h"

#include <stdlib.h>

#include "mpi/bench/extent.h"
#include "mpi/bench/tune/winners.h"
#include "tools/command/command.h"

/* Not a number for an algorithm that fails. */
static double take_pass(const struct contest *contest, struct entrant *entrant, size_t size)
{
    struct bench_point *point = &entrant->trial.points.items[size];
    pick(contest, entrant);
    if (!entrant->is_out && bench_take_pass(point) != WTIME_SUCCESS) {
        put_out(contest, entrant, "fails");
    }
    return entrant->is_out ? NAN : point->alone.plan.step.median_s;
}

typedef double pass_times[MEASURE_PASSES];

static struct opal_summary ratio_of(const pass_times challenger_s, const pass_times default_s,
                                    double lookup_s)
{
    pass_times ratios;
    for (int pass = 0; pass < MEASURE_PASSES; pass++) {
        const double ratio = (challenger_s[pass] + lookup_s) / default_s[pass];
        ratios[pass] = isnan(ratio) ? INFINITY : ratio;
    }
    return opal_summarise(ratios, MEASURE_PASSES);
}

static bool takes_part(const struct contest *contest, size_t entrant, size_t size, bool is_final)
{
    const size_t challenger = contest->outcomes[size].challenger;
    return !is_final || (challenger != DEFAULT && (entrant == DEFAULT || entrant == challenger));
}

/* In the final, even the second worst pass must gain at least half the threshold. */
static void judge(struct contest *contest, size_t size, pass_times *times_s, bool is_final)
{
    struct outcome *outcome = &contest->outcomes[size];
    struct outcome best = {.ratio.median = 1 - contest->terms->threshold};
    if (!takes_part(contest, DEFAULT, size, is_final)) {
        return;
    }
    for (size_t i = 0; i < contest->entrants.count; i++) {
        const struct opal_summary ratio =
            ratio_of(times_s[i], times_s[DEFAULT], contest->terms->library->lookup_s);
        if (!is_final) {
            contest->entrants.items[i].heat_ratios[size] = ratio.median;
        }
        const bool is_clear = !is_final || ratio.median_high < 1 - contest->terms->threshold / 2;
        if (takes_part(contest, i, size, is_final) && is_clear &&
            ratio.median < best.ratio.median) {
            best = (struct outcome){.challenger = i, .ratio = ratio};
        }
    }
    best.default_s = opal_summarise(times_s[DEFAULT], MEASURE_PASSES).median;
    *outcome = best;
}

static void race(struct contest *contest, bool is_final)
{
    const size_t count = contest->entrants.count;
    pass_times *times_s = memory_allocate(contest->sizes.count * count, sizeof *times_s);
    LIST_EACH (entrant, contest->entrants) {
        bench_trial_begin(&entrant->trial, &entrant->team, contest->choice, &contest->sizes,
                          (double)(contest->sizes.count * (is_final ? 2 : count)));
    }
    for (size_t pass = 0; pass < MEASURE_PASSES; pass++) {
        for (size_t size = 0; size < contest->sizes.count; size++) {
            /* Forwards and backwards in turn, since whoever comes first finds the caches colder. */
            for (size_t turn = 0; turn < count; turn++) {
                const size_t i = pass % 2 == 0 ? turn : count - 1 - turn;
                if (takes_part(contest, i, size, is_final)) {
                    times_s[size * count + i][pass] =
                        take_pass(contest, &contest->entrants.items[i], size);
                }
            }
        }
    }
    for (size_t size = 0; size < contest->sizes.count; size++) {
        judge(contest, size, &times_s[size * count], is_final);
    }
    LIST_EACH (entrant, contest->entrants) {
        bench_trial_end(&entrant->trial);
    }
    free(times_s);
}

static int ascending(const void *left, const void *right)
{
    return order_of((double)*(const int64_t *)left, (double)*(const int64_t *)right);
}

int contest_hold(const struct contest_terms *terms, const struct bench_team *team,
                 const struct bench_choice *choice, struct tuning *tuning, tune_rule_list *rules)
{
    struct contest contest = {.terms = terms,
                              .choice = choice,
                              .tuning = tuning,
                              .sizes = bench_extent_of(team->settings, choice, team->ranks).sizes};
    const tune_algorithm_list algorithms =
        terms->library->list(choice->name, team->ranks, terms->promises);
    qsort(contest.sizes.values, contest.sizes.count, sizeof *contest.sizes.values, ascending);
    if (algorithms.count == 1) {
        *LIST_ADD(tuning->notes) = memory_format(
            "%s is left as it is: no file can pick the algorithm that is forced for it.",
            choice->name);
        free(algorithms.items);
        return COMMAND_OK;
    }
    LIST_EACH (algorithm, algorithms) {
        struct entrant *entrant = LIST_ADD(contest.entrants);
        *entrant = (struct entrant){.algorithm = *algorithm, .team = *team};
        pick(&contest, entrant);
        PMPI_Comm_dup(team->comm, &entrant->team.comm);
        PMPI_Comm_set_errhandler(entrant->team.comm, MPI_ERRORS_RETURN);
    }
    race(&contest, false);
    race(&contest, true);
    winners_record(&contest, team->ranks, rules);

    const bool has_default = !contest.entrants.items[DEFAULT].is_out;
    pick(&contest, contest.entrants.items);
    LIST_EACH (entrant, contest.entrants) {
        PMPI_Comm_free(&entrant->team.comm);
    }
    free(contest.entrants.items);
    free(algorithms.items);
    return has_default ? COMMAND_OK
                       : command_fail("%s fails even with its default algorithm", choice->name);
}
