/* The statistics of a comparison. The unit is the launch: one launch's samples share its luck. */
#include <math.h>
#include <stdlib.h>

#include "opal/statistics/statistics.h"
#include "tools/command/command.h"
#include "tools/command/compare.h"
#include "tools/report/bench_table.h"

/* For each measurement, in order of first appearance, its rows. */
static json_object *group_rows(const json_object *launches)
{
    json_object *groups = json_object_new_object();
    json_object *rows = bench_rows_of(launches);
    for (size_t i = 0; i < opal_json_length(rows); i++) {
        json_object *row = opal_json_at(rows, i);
        char key[160];
        snprintf(key, sizeof key, "%.0f %.0f %s", opal_json_number(row, "bytes"),
                 opal_json_number(row, "ranks"), opal_json_text(row, "collective"));
        json_object *group = opal_json_get(groups, key);
        json_object_array_add(group != NULL ? group : opal_json_add_array(groups, key),
                              json_object_get(row));
    }
    json_object_put(rows);
    return groups;
}

static double log_of(const json_object *row, const char *key)
{
    return log(fmax(opal_json_number(row, key), 1e-12));
}

/* In logarithms, so that a difference is a ratio. Against `base`, launch by launch, if that is not
 * null. */
static struct opal_estimate estimate(const json_object *rows, const json_object *base,
                                     double assumed_spread)
{
    const size_t count = opal_json_length(rows);
    if (count == 1) {
        const json_object *row = opal_json_at(rows, 0);
        const double within = (log_of(row, "ci_high_s") - log_of(row, "ci_low_s")) / (2 * 1.96);
        return (struct opal_estimate){log_of(row, "median_s"),
                                      within * within + assumed_spread * assumed_spread, 1000};
    }
    double *logs = command_allocate(count, sizeof *logs);
    for (size_t i = 0; i < count; i++) {
        logs[i] = log_of(opal_json_at(rows, i), "median_s") -
                  (base != NULL ? log_of(opal_json_at(base, i), "median_s") : 0);
    }
    const struct opal_estimate result = opal_estimate_mean(logs, count);
    free(logs);
    return result;
}

static void add_comparison(json_object *rows, const json_object *a, const json_object *b,
                           const struct compare_rules *rules, size_t comparisons)
{
    const struct opal_estimate of_a = estimate(a, NULL, rules->assumed_spread);
    const struct opal_estimate of_b = estimate(b, NULL, rules->assumed_spread);
    const bool has_pairs =
        rules->in_turns && opal_json_length(a) == opal_json_length(b) && opal_json_length(a) > 1;
    const struct opal_estimate change =
        has_pairs ? estimate(b, a, 0) : opal_estimate_difference(of_a, of_b);
    /* Bonferroni: the rows share the chance of a false alarm. */
    const double t =
        opal_student_t(COMPARE_FALSE_ALARMS / (double)comparisons, change.degrees_of_freedom);
    const double margin =
        t * sqrt(change.variance) + log1p(rules->tick_s / exp(fmin(of_a.mean, of_b.mean)));
    const double low = exp(change.mean - margin);
    const double high = exp(change.mean + margin);

    json_object *row = opal_json_add_row(rows);
    opal_json_copy(row, opal_json_at(a, 0), (const char *[]){"collective", "ranks", "bytes", NULL});
    opal_json_set_number(row, "a_s", exp(of_a.mean));
    opal_json_set_number(row, "b_s", exp(of_b.mean));
    opal_json_set_number(row, "ratio", exp(change.mean));
    opal_json_set_number(row, "ratio_low", low);
    opal_json_set_number(row, "ratio_high", high);
    const bool matters = fabs(change.mean) > log(1 + rules->threshold);
    opal_json_set_text(row, "verdict",
                       matters && low > 1    ? "slower"
                       : matters && high < 1 ? "faster"
                                             : "no clear difference");
}

json_object *compare_launches(const json_object *a, const json_object *b,
                              const struct compare_rules *rules, size_t *unmatched)
{
    json_object *groups_a = group_rows(a);
    json_object *groups_b = group_rows(b);
    json_object *rows = json_object_new_array();
    size_t matched = 0;
    for (int pass = 0; pass < 2; pass++) {
        json_object_object_foreach (groups_a, key, group) {
            const json_object *other = opal_json_get(groups_b, key);
            if (other != NULL && pass == 0) {
                matched++;
            } else if (other != NULL) {
                add_comparison(rows, group, other, rules, matched);
            }
        }
    }
    *unmatched = (size_t)json_object_object_length(groups_a) +
                 (size_t)json_object_object_length(groups_b) - 2 * matched;
    json_object_put(groups_a);
    json_object_put(groups_b);
    return rows;
}
