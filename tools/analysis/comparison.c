#include "tools/analysis/comparison.h"

#include <stdlib.h>
#include <string.h>

#include "opal/statistics/statistics.h"
#include "tools/base/index.h"

/* The chance of finding any difference at all between two equal commands. */
static constexpr double FALSE_ALARMS = 0.02;
/* The chance that a gate passes a slowdown as great as its margin, were it on either side. Every
 * row must pass, so the rows need not share it. */
static constexpr double MISSES = 0.1;
/* Launches of one command differ by less than this factor, whatever the machine's state. */
static constexpr double PLAIN_GAP = 3.0;

/* One collective at one size and rank count: its time in each launch of each side. */
struct measurement {
    const struct bench_row *row; /* any of them */
    launch_list sides[2];
};
typedef LIST_OF(struct measurement) measurement_list;

char *comparison_key_of(const struct bench_row *row)
{
    return memory_format("%.0f %.0f %s", row->bytes, row->ranks, row->collective);
}

/* In order of first appearance. */
static measurement_list group_rows(const result_list sides[2])
{
    measurement_list measurements = {};
    struct index keys = {};
    for (int side = 0; side < 2; side++) {
        LIST_EACH (launch, sides[side]) {
            LIST_EACH (row, launch->bench.results) {
                char *key = comparison_key_of(row);
                const size_t id = index_add(&keys, key);
                struct measurement *measurement =
                    id < measurements.count ? &measurements.items[id] : LIST_ADD(measurements);
                measurement->row = row;
                *LIST_ADD(measurement->sides[side]) = launch_of(row);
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
        const struct launch *row = rows->items;
        const double within = (log_of(row->ci_high_s) - log_of(row->ci_low_s)) / (2 * 1.96);
        return (struct opal_estimate){.mean = log_of(row->median_s),
                                      .variance = within * within + assumed_spread * assumed_spread,
                                      .degrees_of_freedom = 1000};
    }
    double *logs = memory_allocate(rows->count, sizeof *logs);
    for (size_t i = 0; i < rows->count; i++) {
        logs[i] = log_of(rows->items[i].median_s) -
                  (base != nullptr ? log_of(base->items[i].median_s) : 0);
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

/* With few launches, one wild one widens Student's interval without bound. If every launch of one
 * side is far slower than every launch of the other, their ranges say more. */
static void narrow_to_ranges(struct comparison_row *row, const launch_list *a, const launch_list *b,
                             double tick_s)
{
    const launch_list *sides[] = {a, b};
    double least_s[] = {INFINITY, INFINITY};
    double most_s[] = {0, 0};
    for (int side = 0; side < 2; side++) {
        LIST_EACH (launch, *sides[side]) {
            least_s[side] = fmin(least_s[side], launch->median_s);
            most_s[side] = fmax(most_s[side], launch->median_s + tick_s);
        }
    }
    const double low = least_s[1] / most_s[0];
    const double high = most_s[1] / least_s[0];
    if (a->count > 2 && b->count > 2 && (low > PLAIN_GAP || high < 1 / PLAIN_GAP) &&
        row->ratio_low <= 1 && row->ratio_high >= 1) {
        row->ratio_low = low;
        row->ratio_high = high;
    }
}

struct comparison_row comparison_of(const launch_list *a, const launch_list *b,
                                    const struct comparison_rules *rules, size_t comparisons)
{
    const struct opal_estimate of_a = estimate(a, nullptr, rules->assumed_spread);
    const struct opal_estimate of_b = estimate(b, nullptr, rules->assumed_spread);
    const bool has_pairs = rules->in_turns && a->count == b->count && a->count > 1;
    const struct opal_estimate change =
        has_pairs ? estimate(b, a, 0) : opal_estimate_difference(of_a, of_b);
    /* Bonferroni: the rows share the chance of a false alarm. */
    const double t = opal_student_t(FALSE_ALARMS / (double)comparisons, change.degrees_of_freedom);
    const double tick = log1p(rules->tick_s / exp(fmin(of_a.mean, of_b.mean)));
    const double margin = t * sqrt(change.variance) + tick;
    struct comparison_row row = {.a_s = exp(of_a.mean),
                                 .b_s = exp(of_b.mean),
                                 .ratio = exp(change.mean),
                                 .ratio_low = exp(change.mean - margin),
                                 .ratio_high = exp(change.mean + margin)};
    narrow_to_ranges(&row, a, b, rules->tick_s);
    const char *verdict = verdict_on(&row, rules->threshold);
    const double worst =
        change.mean + opal_student_t(MISSES, change.degrees_of_freedom) * sqrt(change.variance);
    const bool is_too_noisy = strcmp(verdict, COMPARISON_UNCLEAR) == 0 &&
                              worst > log1p(fmax(rules->margin, rules->threshold));
    row.verdict = memory_copy_text(is_too_noisy ? COMPARISON_TOO_NOISY : verdict);
    return row;
}

static bool is_matched(const struct measurement *measurement)
{
    return measurement->sides[0].count > 0 && measurement->sides[1].count > 0;
}

struct comparison_gaps comparison_make(const result_list sides[2],
                                       const struct comparison_rules *rules,
                                       struct comparison *comparison)
{
    const measurement_list measurements = group_rows(sides);
    struct comparison_gaps gaps = {};
    size_t matched = 0;
    LIST_EACH (measurement, measurements) {
        matched += is_matched(measurement);
    }
    LIST_EACH (measurement, measurements) {
        if (is_matched(measurement)) {
            struct comparison_row *row = LIST_ADD(comparison->results);
            *row = comparison_of(&measurement->sides[0], &measurement->sides[1], rules, matched);
            row->collective = memory_copy_text(measurement->row->collective);
            row->ranks = measurement->row->ranks;
            row->bytes = measurement->row->bytes;
        } else if (measurement->sides[0].count == 0) {
            gaps.only_in[1]++;
        } else if (gaps.only_in[0]++ == 0) {
            gaps.first_only_in_a = measurement->row;
        }
        free(measurement->sides[0].items);
        free(measurement->sides[1].items);
    }
    free(measurements.items);
    return gaps;
}
