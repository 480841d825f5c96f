/* The plan of a measurement, on a made-up machine whose speed wanders. */
#include <math.h>
#include <stdlib.h>

#include "mpi/measure/plan.h"
#include "opal/statistics/statistics.h"
#include "test/support/random.h"
#include "test/support/tap.h"

enum {
    TRIALS = 300
};

/* The median of all samples, ever. */
static constexpr double CALL_S = 100e-6;

struct machine {
    double memory_s; /* how long it takes to forget its state */
    double state;    /* with the variance 1 */
    int64_t calls;
};

static double random_normal(void)
{
    return sqrt(-2 * log(fmax(random_fraction(), 1e-300))) * cos(4 * asin(1) * random_fraction());
}

static void let_pass(struct machine *machine, double seconds)
{
    const double kept = exp(-seconds / machine->memory_s);
    machine->state = kept * machine->state + sqrt(1 - kept * kept) * random_normal();
}

static void take_pass(struct measure_plan *plan, struct machine *machine)
{
    double elapsed_s = 0;
    for (measure_plan_step(plan, 0, 0); plan->step.calls > 0;
         measure_plan_step(plan, elapsed_s, CALL_S)) {
        for (int i = 0; i < plan->step.calls; i++) {
            let_pass(machine, CALL_S);
            if (!plan->step.is_warmup) {
                measure_plan_add(plan, CALL_S * exp(0.05 * machine->state + 0.02 * random_normal()),
                                 0);
            }
        }
        elapsed_s += plan->step.calls * CALL_S;
        machine->calls += plan->step.calls;
    }
}

/* Between two passes, other rows take gap_s. */
static wtime_measurement measure(struct measure_plan *plan, struct machine *machine, double gap_s)
{
    do {
        take_pass(plan, machine);
        let_pass(machine, gap_s);
    } while (plan->step.wants_another);
    return measure_plan_summary(plan);
}

static struct measure_plan plan_of(double budget_s, bool takes_turns)
{
    struct measure_plan plan = {
        .options = wtime_measure_defaults(),
        .pace = {.takes_turns = takes_turns, .usual_s = INFINITY, .may_skip = takes_turns}};
    plan.options.budget_s = budget_s;
    return plan;
}

/* With `would_fail`, an interval drawn from the samples themselves must do far worse. */
static void check_coverage(struct measure_plan blank, double memory_s, double gap_s,
                           bool would_fail, const char *what)
{
    int held = 0;
    int held_by_samples = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        struct machine machine = {.memory_s = memory_s, .state = random_normal()};
        struct measure_plan plan = blank;
        const wtime_measurement result = measure(&plan, &machine, gap_s);
        const struct opal_summary samples = opal_summarise(plan.samples_s, (size_t)plan.count);
        held += result.ci_low_s <= CALL_S && CALL_S <= result.ci_high_s;
        held_by_samples += samples.median_low <= CALL_S && CALL_S <= samples.median_high;
        measure_plan_free(&plan);
    }
    tap_check(held >= 0.9 * TRIALS && held < TRIALS &&
                  (!would_fail || held_by_samples < 0.7 * TRIALS),
              "%s: %d of %d intervals hold the median, and %d of the samples' own", what, held,
              TRIALS, held_by_samples);
}

static void check_counts(void)
{
    struct machine machine = {.memory_s = 1};
    struct measure_plan plan = plan_of(1, true);
    plan.options.samples = 4;
    wtime_measurement result = measure(&plan, &machine, 0);
    tap_check(result.samples == 4 && !result.converged && result.ci_low_s == result.min_s &&
                  result.ci_high_s == plan.samples_s[3],
              "four samples give their range, and do not converge");
    measure_plan_free(&plan);

    plan = plan_of(CALL_S, true);
    result = measure(&plan, &machine, 0);
    tap_check(result.samples == 6 && plan.passes == 6, "a call that overruns its passes takes six");
    measure_plan_free(&plan);

    plan = plan_of(0.1, false);
    plan.options.precision = 0;
    machine.calls = 0;
    result = measure(&plan, &machine, 0);
    tap_check(!result.converged && plan.passes == MEASURE_MOST_PASSES &&
                  fabs((double)machine.calls * CALL_S - 0.1) < 0.01,
              "a precision that cannot be had ends at the budget");
    measure_plan_free(&plan);

    plan = plan_of(0.1, false);
    plan.options.precision = 0.5;
    result = measure(&plan, &machine, 0);
    tap_check(result.converged && plan.passes == MEASURE_PASSES,
              "one that can ends at a quarter of it");
    measure_plan_free(&plan);
}

int main(void)
{
    check_coverage(plan_of(0.1, true), 0.1, 0.2, true,
                   "a sweep, on a machine that changes in 100 ms");
    check_coverage(plan_of(0.02, true), 1e-9, 0.2, false, "  and with independent samples");
    check_coverage(plan_of(CALL_S, true), 0.1, 0.2, false,
                   "  and with one sample in each of six passes");
    check_coverage(plan_of(0.4, false), 2e-3, 0, true,
                   "wtime_measure, on one that changes in 2 ms");
    check_counts();
    return tap_done();
}
