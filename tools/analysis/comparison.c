#include "tools/analysis/comparison.h"

#include <stdlib.h>

#include "opal/statistics/statistics.h"
#include "tools/base/index.h"

/* The chance of finding any difference at all between two equal commands. */
#define FALSE_ALARMS 0.02

typedef LIST_OF(const struct bench_row *) launch_list;

/* One collective at one size and rank count: its row in each launch of each side. */
struct measurement {
    launch_list sides[2];
};
typedef LIST_OF(struct measurement) measurement_list;

/* In order of first appearance. */
static measurement_list group_rows(const result_list sides[2])
{
    measurement_list measurements = {0};
    struct index keys = {0};
    for (int side = 0; side < 2; side++) {
        LIST_EACH (launch, sides[side]) {
            LIST_EACH (row, launch->bench.results) {
                char *key = memory_format("%.0f %.0f %s", row->bytes, row->ranks, row->collective);
                const size_t id = index_add(&keys, key);
                struct measurement *measurement =
                    id < measurements.count ? &measurements.items[id] : LIST_ADD(measurements);
                *LIST_ADD(measurement->sides[side]) = row;
                free(key);
            }
        }
    }
    index_free(&keys);
    return measurements;
}

static double log_of(double seconds)
{
    return log(fmax(seconds, 1e-12));
}

/* In logarithms, so that a difference is a ratio. Against `base`, launch by launch, if that is not
 * null. */
static struct opal_estimate estimate(const launch_list *rows, const launch_list *base,
                                     double assumed_spread)
{
    if (rows->count == 1) {
        const struct bench_row *row = rows->items[0];
        const double within = (log_of(row->ci_high_s) - log_of(row->ci_low_s)) / (2 * 1.96);
        return (struct opal_estimate){.mean = log_of(row->median_s),
                                      .variance = within * within + assumed_spread * assumed_spread,
                                      .degrees_of_freedom = 1000};
    }
    double *logs = memory_allocate(rows->count, sizeof *logs);
    for (size_t i = 0; i < rows->count; i++) {
        logs[i] = log_of(rows->items[i]->median_s) -
                  (base != NULL ? log_of(base->items[i]->median_s) : 0);
    }
    const struct opal_estimate result = opal_estimate_mean(logs, rows->count);
    free(logs);
    return result;
}

static const char *verdict_on(const struct comparison_row *row, double threshold)
{
    const bool matters = fabs(log(row->ratio)) > log(1 + threshold);
    if (matters && row->ratio_low > 1) {
        return COMPARISON_SLOWER;
    }
    return matters && row->ratio_high < 1 ? COMPARISON_FASTER : COMPARISON_UNCLEAR;
}

static struct comparison_row compare(const launch_list *a, const launch_list *b,
                                     const struct comparison_rules *rules, size_t comparisons)
{
    const struct opal_estimate of_a = estimate(a, NULL, rules->assumed_spread);
    const struct opal_estimate of_b = estimate(b, NULL, rules->assumed_spread);
    const bool has_pairs = rules->in_turns && a->count == b->count && a->count > 1;
    const struct opal_estimate change =
        has_pairs ? estimate(b, a, 0) : opal_estimate_difference(of_a, of_b);
    /* Bonferroni: the rows share the chance of a false alarm. */
    const double t = opal_student_t(FALSE_ALARMS / (double)comparisons, change.degrees_of_freedom);
    const double margin =
        t * sqrt(change.variance) + log1p(rules->tick_s / exp(fmin(of_a.mean, of_b.mean)));
    struct comparison_row row = {.collective = memory_copy_text(a->items[0]->collective),
                                 .ranks = a->items[0]->ranks,
                                 .bytes = a->items[0]->bytes,
                                 .a_s = exp(of_a.mean),
                                 .b_s = exp(of_b.mean),
                                 .ratio = exp(change.mean),
                                 .ratio_low = exp(change.mean - margin),
                                 .ratio_high = exp(change.mean + margin)};
    row.verdict = memory_copy_text(verdict_on(&row, rules->threshold));
    return row;
}

static bool is_matched(const struct measurement *measurement)
{
    return measurement->sides[0].count > 0 && measurement->sides[1].count > 0;
}

size_t comparison_make(const result_list sides[2], const struct comparison_rules *rules,
                       struct comparison *comparison)
{
    const measurement_list measurements = group_rows(sides);
    size_t matched = 0;
    LIST_EACH (measurement, measurements) {
        matched += is_matched(measurement);
    }
    LIST_EACH (measurement, measurements) {
        if (is_matched(measurement)) {
            *LIST_ADD(comparison->results) =
                compare(&measurement->sides[0], &measurement->sides[1], rules, matched);
        }
        free(measurement->sides[0].items);
        free(measurement->sides[1].items);
    }
    free(measurements.items);
    return measurements.count - matched;
}
