#include "mpi/measure/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "opal/base/arithmetic.h"
#include "opal/statistics/statistics.h"

enum {
    FEWEST_WARMUPS = 2,
    MOST_WARMUPS = 100,
    /* After other work, a message of a megabyte takes so many calls to settle in the caches. */
    SETTLING_CALLS = 4,
    FEWEST_FOR_INTERVAL = 6,
    STARTS_IN_PASS = 32,
    FEWEST_IN_PASS = 3, /* if the budget allows */
};

static constexpr double WARMUP_SHARE = 0.1;
/* Settling takes no longer than this, since caches matter little to so slow a call. */
static constexpr double SETTLING_S = 8e-3;
static constexpr double LONGEST_STEP_S = 0.05;
/* A pass lasts at least this long, because checking the results costs more than a quick call
 * does. */
static constexpr double SHORTEST_PASS_S = 60e-6;

static bool is_precise(struct opal_summary summary, int64_t count, double precision)
{
    return count >= FEWEST_FOR_INTERVAL &&
           summary.median_high - summary.median_low <= 2 * precision * summary.median;
}

static int64_t calls_in(const struct measure_plan *plan, double seconds)
{
    return plan->call_s > 0
               ? (int64_t)fmin(fmax(seconds / plan->call_s, 0), WTIME_MEASURE_MAX_SAMPLES)
               : 1;
}

static double pass_budget_s(const struct measure_plan *plan)
{
    if (!plan->pace.takes_turns) {
        return plan->options.budget_s / MEASURE_MOST_PASSES;
    }
    return fmin(plan->options.budget_s / MEASURE_PASSES,
                fmax(plan->pace.usual_s / MEASURE_PASSES, STARTS_IN_PASS * plan->slack_s));
}

static int64_t warmups_wanted(const struct measure_plan *plan, double elapsed_s)
{
    const wtime_measure_options *options = &plan->options;
    if (options->warmups == 0 || (plan->begun > 0 && !plan->pace.takes_turns)) {
        return 0;
    }
    if (plan->begun == 0 && options->warmups > 0) {
        return options->warmups - plan->warmups;
    }
    const int64_t to_settle = OPAL_MIN(calls_in(plan, SETTLING_S), SETTLING_CALLS);
    const int64_t fewest = plan->begun == 0 ? OPAL_MAX(to_settle, FEWEST_WARMUPS) : to_settle;
    const int passes = plan->begun == 0 ? MEASURE_PASSES : 1;
    const int64_t in_budget =
        calls_in(plan, WARMUP_SHARE * passes * pass_budget_s(plan) - elapsed_s);
    return OPAL_MAX(fewest - plan->warmups, OPAL_MIN(in_budget, MOST_WARMUPS - plan->warmups));
}

static struct opal_summary summarise_pass(const struct measure_plan *plan)
{
    return opal_summarise(plan->samples_s + plan->first_sample,
                          (size_t)(plan->count - plan->first_sample));
}

/* More than nine passes are merged into nine groups, since short passes that are close in time are
 * as correlated as samples are. */
static struct opal_summary summarise_passes(const struct measure_plan *plan)
{
    const int joined = OPAL_MAX(plan->passes / MEASURE_PASSES, 1);
    const int count = OPAL_MIN(plan->passes, MEASURE_PASSES);
    double medians_s[MEASURE_MOST_PASSES];
    memcpy(medians_s, plan->medians_s, sizeof medians_s);
    for (int i = 0; i < count; i++) {
        medians_s[i] = opal_summarise(&medians_s[i * joined], (size_t)joined).median;
    }
    return opal_summarise(medians_s, (size_t)count);
}

/* The samples for this pass when the user asks for an exact number. The first passes get the
 * remainder. */
static int64_t quota_of_pass(const struct measure_plan *plan)
{
    return (plan->options.samples + MEASURE_PASSES - 1 - plan->begun) / MEASURE_PASSES;
}

/* Six passes are enough for an interval, so three are skipped if a single call takes longer than a
 * pass's budget. */
static bool skips_pass(const struct measure_plan *plan)
{
    if (plan->options.samples > 0) {
        return quota_of_pass(plan) == 0;
    }
    return plan->pace.may_skip && plan->begun % 3 == 1 && plan->call_s > pass_budget_s(plan);
}

/* The final interval is half as wide as one pass's, if nothing changes between the passes. If the
 * passes differ by more than that, further samples in this one would not narrow it. */
static bool pass_is_precise(const struct measure_plan *plan)
{
    const struct opal_summary pass = summarise_pass(plan);
    double allowed_s = 4 * plan->options.precision * pass.median;
    if (plan->passes > 1) {
        const struct opal_summary earlier = summarise_passes(plan);
        allowed_s = fmax(allowed_s, (earlier.median_high - earlier.median_low) / 2);
    }
    return pass.median_high - pass.median_low <= allowed_s + plan->pace.tick_s;
}

static int64_t samples_wanted(struct measure_plan *plan, double sampled_s)
{
    const int64_t count = plan->count - plan->first_sample;
    if (plan->options.samples > 0) {
        return quota_of_pass(plan) - count;
    }
    const int64_t room = WTIME_MEASURE_MAX_SAMPLES / MEASURE_MOST_PASSES - count;
    const int64_t in_budget =
        OPAL_MAX(OPAL_MIN(calls_in(plan, pass_budget_s(plan) - sampled_s), room), count == 0);
    if (!plan->pace.takes_turns) {
        return in_budget;
    }
    const double least_s = fmax(plan->pace.least_s / MEASURE_PASSES, SHORTEST_PASS_S);
    if (plan->next_check == 0) {
        plan->next_check = OPAL_MAX(calls_in(plan, least_s), FEWEST_IN_PASS);
    }
    if (count >= plan->next_check && in_budget > 0) {
        if (pass_is_precise(plan)) {
            return 0;
        }
        plan->next_check = 2 * count;
    }
    return OPAL_MIN(plan->next_check - count, in_budget);
}

static bool reserve(struct measure_plan *plan, int64_t count)
{
    double **arrays[] = {&plan->samples_s, &plan->skews_s};
    for (int i = 0; i < 2 && count > plan->capacity; i++) {
        double *larger = realloc(*arrays[i], 2 * (size_t)count * sizeof *larger);
        if (larger == nullptr) {
            return false;
        }
        *arrays[i] = larger;
    }
    plan->capacity = count > plan->capacity ? 2 * count : plan->capacity;
    return true;
}

static bool wants_another_pass(const struct measure_plan *plan)
{
    const bool may_stop = plan->begun == MEASURE_PASSES || plan->begun == 2 * MEASURE_PASSES;
    if (!may_stop) {
        return plan->begun < MEASURE_MOST_PASSES;
    }
    /* A little over, since each pass overruns by a call or so. */
    const bool can_double = 2 * plan->spent_s < 1.1 * plan->options.budget_s;
    return !plan->pace.takes_turns && plan->options.samples == 0 && can_double &&
           !is_precise(summarise_passes(plan), plan->passes, plan->options.precision);
}

static double take_median(struct measure_plan *plan)
{
    if (plan->count == plan->first_sample) {
        return NAN;
    }
    const double median_s = summarise_pass(plan).median;
    plan->medians_s[plan->passes++] = median_s;
    plan->first_sample = plan->count;
    return median_s;
}

static void end_pass(struct measure_plan *plan, double elapsed_s)
{
    plan->step.median_s = take_median(plan);
    plan->spent_s += elapsed_s - plan->warmup_s;
    plan->begun++;
    plan->warmups = plan->next_check = 0;
    plan->step.wants_another = wants_another_pass(plan);
}

void measure_plan_step(struct measure_plan *plan, double elapsed_s, double call_s)
{
    struct measure_step *step = &plan->step;
    const wtime_measure_options *options = &plan->options;
    if (!(options->precision >= 0 && options->budget_s >= 0 && options->samples >= 0 &&
          options->samples <= WTIME_MEASURE_MAX_SAMPLES)) {
        *step = (struct measure_step){.status = WTIME_ERR_ARGUMENT};
        return;
    }
    plan->call_s = call_s > 0 ? call_s : plan->call_s;
    plan->warmups += step->is_warmup ? step->calls : 0;
    const bool is_over_budget = plan->spent_s + elapsed_s > options->budget_s;
    step->keeps_missed |= plan->dropped > plan->count + (is_over_budget ? 2 : 24);
    /* Once sampling has begun, it does not go back to warming up. */
    const bool may_warm_up = step->is_warmup || step->calls == 0;
    const bool skips = step->calls == 0 && skips_pass(plan);
    plan->warmup_s = may_warm_up ? elapsed_s : plan->warmup_s;
    int64_t calls = may_warm_up && !skips ? warmups_wanted(plan, elapsed_s) : 0;
    step->is_warmup = calls > 0;
    if (!step->is_warmup && !skips) {
        calls = samples_wanted(plan, elapsed_s - plan->warmup_s);
    }
    const int64_t in_a_step = OPAL_MAX(calls_in(plan, LONGEST_STEP_S), 1);
    step->calls = (int)OPAL_MIN(OPAL_MIN(calls, in_a_step), MEASURE_BATCH);
    if (step->calls == 0) {
        end_pass(plan, elapsed_s);
    } else if (!reserve(plan, plan->count + step->calls)) {
        *step = (struct measure_step){.status = WTIME_ERR_MEMORY};
    }
}

void measure_plan_add(struct measure_plan *plan, double sample_s, double skew_s)
{
    plan->samples_s[plan->count] = sample_s;
    plan->skews_s[plan->count++] = skew_s;
}

wtime_measurement measure_plan_summary(struct measure_plan *plan)
{
    take_median(plan);
    if (plan->count == 0) {
        return (wtime_measurement){};
    }
    const struct opal_summary passes = summarise_passes(plan);
    const struct opal_summary all = opal_summarise(plan->samples_s, (size_t)plan->count);
    const bool has_interval = plan->passes >= FEWEST_FOR_INTERVAL;
    return (wtime_measurement){
        .samples = plan->count,
        .dropped = plan->dropped,
        .median_s = passes.median,
        .ci_low_s = has_interval ? passes.median_low : all.minimum,
        .ci_high_s = has_interval ? passes.median_high : plan->samples_s[plan->count - 1],
        .min_s = all.minimum,
        .mean_s = all.mean,
        .p99_s = all.percentile_99,
        .start_skew_s = opal_summarise(plan->skews_s, (size_t)plan->count).median,
        .converged = is_precise(passes, plan->passes, plan->options.precision),
        .disturbed = plan->step.keeps_missed || plan->dropped > plan->count / 4 + 2,
    };
}

void measure_plan_free(struct measure_plan *plan)
{
    free(plan->samples_s);
    free(plan->skews_s);
}
