#include "tools/analysis/faults.h"

#include <stdlib.h>

#include "opal/statistics/statistics.h"
#include "tools/base/index.h"

/* A figure stands out if it is worse than the usual value times the factor, plus the margin. */
static const struct rule {
    double factor; /* under 1 where more is better */
    double margin;
} rules[FAULT_MEASURES] = {
    /* Allows for the extra switches between distant hosts. */
    [FAULT_LATENCY] = {.factor = 2.5},
    [FAULT_BANDWIDTH] = {.factor = 0.6},
    [FAULT_NOISE] = {.factor = 2, .margin = 0.02},
    [FAULT_WORK] = {.factor = 1.2},
    [FAULT_MEMORY] = {.factor = 0.7},
    /* The kernel's fallback clocks take ten times as long as the counter, and more. */
    [FAULT_CLOCK_COST] = {.factor = 5, .margin = 100e-9},
};

static constexpr double MOST_CLOCK_OFFSET_S = 1.0;
static constexpr double MOST_DRIFT_PPM = 200.0;

/* One figure of a link, a core or a host. Only those of one class are compared. */
struct reading {
    size_t class;
    struct fault fault;
    double badness; /* its value, negated where more is better */
};
typedef LIST_OF(struct reading) reading_list;

static void add(reading_list *readings, size_t class, struct fault fault)
{
    if (!isnan(fault.value)) {
        *LIST_ADD(*readings) = (struct reading){
            .class = class,
            .fault = fault,
            .badness = rules[fault.measure].factor < 1 ? -fault.value : fault.value};
    }
}

static int best_first(const void *left, const void *right)
{
    const struct reading *a = left;
    const struct reading *b = right;
    int order = order_of(a->fault.measure, b->fault.measure);
    order = order != 0 ? order : order_of((double)a->class, (double)b->class);
    return order != 0 ? order : order_of(a->badness, b->badness);
}

static bool is_past(const struct fault *fault, double bound)
{
    return rules[fault->measure].factor < 1 ? fault->value < bound : fault->value > bound;
}

static void judge_class(const struct reading *readings, size_t count, const double *limits,
                        fault_list *faults)
{
    /* With four hosts or fewer, the best link is taken as the usual one: two bad hosts of four
     * leave only one good link. */
    const bool are_few_links = fault_is_of_link(&readings->fault) && count <= 6;
    const double usual = readings[are_few_links ? 0 : (count - 1) / 4].fault.value;
    for (size_t i = 0; i < count; i++) {
        struct fault fault = readings[i].fault;
        const struct rule *rule = &rules[fault.measure];
        fault.is_against_limit = is_past(&fault, limits[fault.measure]);
        fault.against = fault.is_against_limit ? limits[fault.measure] : usual;
        if (fault.is_against_limit || is_past(&fault, usual * rule->factor + rule->margin)) {
            *LIST_ADD(*faults) = fault;
        }
    }
}

/* Hosts are alike if they have the same CPU and as many ranks. The caller frees the list. */
static size_t *classes_of(const struct health *health)
{
    size_t *classes = memory_allocate(health->hosts.count, sizeof *classes);
    struct index kinds = {};
    for (size_t i = 0; i < health->hosts.count; i++) {
        const struct health_host *host = &health->hosts.items[i];
        char *kind = memory_format("%.0f %s", host->ranks, or_empty(host->cpu));
        classes[i] = index_add(&kinds, kind);
        free(kind);
    }
    index_free(&kinds);
    return classes;
}

size_t faults_unmatched_hosts(const struct health *health)
{
    size_t *classes = classes_of(health);
    size_t *members = memory_allocate(health->hosts.count, sizeof *members);
    size_t unmatched = 0;
    for (size_t i = 0; i < health->hosts.count; i++) {
        members[classes[i]]++;
    }
    for (size_t i = 0; i < health->hosts.count; i++) {
        unmatched += members[i] == 1;
    }
    free(classes);
    free(members);
    return unmatched;
}

static double bandwidth_of(const struct health_link *link)
{
    return fmin(link->out_megabytes_per_s, link->back_megabytes_per_s);
}

static reading_list readings_of(const struct health *health)
{
    reading_list readings = {};
    size_t *classes = classes_of(health);
    for (size_t i = 0; i < health->links.count; i++) {
        const struct health_link *link = &health->links.items[i];
        add(&readings, 0,
            (struct fault){.measure = FAULT_LATENCY, .index = i, .value = link->latency_s});
        add(&readings, 0,
            (struct fault){.measure = FAULT_BANDWIDTH, .index = i, .value = bandwidth_of(link)});
    }
    LIST_EACH (core, health->cores) {
        const size_t host = (size_t)core->host;
        add(&readings, 0,
            (struct fault){
                .measure = FAULT_NOISE, .index = host, .core = core, .value = core->noise});
        add(&readings, classes[host],
            (struct fault){
                .measure = FAULT_WORK, .index = host, .core = core, .value = core->work_s});
    }
    for (size_t i = 0; i < health->hosts.count; i++) {
        const struct health_host *host = &health->hosts.items[i];
        add(&readings, classes[i],
            (struct fault){
                .measure = FAULT_MEMORY, .index = i, .value = host->memory_megabytes_per_s});
        add(&readings, 0,
            (struct fault){.measure = FAULT_CLOCK_COST, .index = i, .value = host->clock_cost_s});
    }
    free(classes);
    return readings;
}

static void judge_clocks(const struct health *health, double offset_limit_s, fault_list *faults)
{
    const double most_s = isnan(offset_limit_s) ? MOST_CLOCK_OFFSET_S : offset_limit_s;
    for (size_t i = 0; i < health->hosts.count; i++) {
        const struct health_host *host = &health->hosts.items[i];
        struct fault fault = {.index = i, .is_against_limit = true};
        if (fabs(host->clock_offset_s) > most_s) {
            fault.measure = FAULT_CLOCK_OFFSET;
            fault.value = host->clock_offset_s;
            fault.against = most_s;
            *LIST_ADD(*faults) = fault;
        }
        if (fabs(host->drift_ppm) > MOST_DRIFT_PPM + host->drift_error_ppm) {
            fault.measure = FAULT_CLOCK_DRIFT;
            fault.value = host->drift_ppm;
            fault.against = MOST_DRIFT_PPM;
            *LIST_ADD(*faults) = fault;
        }
    }
}

static int by_place(const void *left, const void *right)
{
    const struct fault *a = left;
    const struct fault *b = right;
    return a->measure != b->measure ? order_of(a->measure, b->measure)
                                    : order_of((double)a->index, (double)b->index);
}

static int by_place_greatest_first(const void *left, const void *right)
{
    const int order = by_place(left, right);
    return order != 0 ? order
                      : order_of(((const struct fault *)right)->value,
                                 ((const struct fault *)left)->value);
}

fault_list faults_find(const struct health *health, const double limits[FAULT_MEASURES])
{
    fault_list faults = {};
    reading_list readings = readings_of(health);
    LIST_SORT(readings, best_first);
    for (size_t first = 0, end = 0; first < readings.count; first = end) {
        const struct reading *lead = &readings.items[first];
        while (end < readings.count && readings.items[end].class == lead->class &&
               readings.items[end].fault.measure == lead->fault.measure) {
            end++;
        }
        judge_class(lead, end - first, limits, &faults);
    }
    free(readings.items);
    judge_clocks(health, limits[FAULT_CLOCK_OFFSET], &faults);

    /* Keeps only the worst core's fault for each host and measure. */
    LIST_SORT(faults, by_place_greatest_first);
    size_t kept = 0;
    LIST_EACH (fault, faults) {
        if (kept == 0 || by_place(fault, &faults.items[kept - 1]) != 0) {
            faults.items[kept++] = *fault;
        }
    }
    faults.count = kept;
    return faults;
}

void faults_confirm(fault_list *faults, const fault_list *earlier)
{
    size_t kept = 0;
    LIST_EACH (fault, *faults) {
        if (earlier->count > 0 &&
            bsearch(fault, earlier->items, earlier->count, sizeof *fault, by_place) != nullptr) {
            faults->items[kept++] = *fault;
        }
    }
    faults->count = kept;
}

/* Frees the list. */
static double take_median(number_list *numbers)
{
    const double median =
        numbers->count > 0 ? opal_summarise(numbers->items, numbers->count).median : NAN;
    free(numbers->items);
    return median;
}

void faults_summarise_hosts(struct health *health)
{
    struct {
        number_list latencies_s;
        number_list bandwidths;
    } *links = memory_allocate(health->hosts.count, sizeof *links);
    number_list offsets_s = {};
    number_list drifts_ppm = {};
    LIST_EACH (link, health->links) {
        for (int end = 0; end < 2; end++) {
            const size_t host = (size_t)(end == 0 ? link->host : link->peer);
            *LIST_ADD(links[host].latencies_s) = link->latency_s;
            *LIST_ADD(links[host].bandwidths) = bandwidth_of(link);
        }
    }
    LIST_EACH (host, health->hosts) {
        host->latency_s = take_median(&links[host - health->hosts.items].latencies_s);
        host->megabytes_per_s = take_median(&links[host - health->hosts.items].bandwidths);
        host->noise = host->work_s = NAN;
        *LIST_ADD(offsets_s) = host->clock_offset_s;
        *LIST_ADD(drifts_ppm) = host->drift_ppm;
    }
    LIST_EACH (core, health->cores) {
        struct health_host *host = &health->hosts.items[(size_t)core->host];
        host->noise = fmax(host->noise, core->noise);
        host->work_s = fmax(host->work_s, core->work_s);
    }
    if (health->hosts.count == 2) {
        /* Two hosts have no middle one, so the second is compared with the first. */
        offsets_s.count = drifts_ppm.count = 1;
    }
    const double middle_offset_s = take_median(&offsets_s);
    const double middle_drift_ppm = take_median(&drifts_ppm);
    LIST_EACH (host, health->hosts) {
        host->clock_offset_s -= middle_offset_s;
        host->drift_ppm -= middle_drift_ppm;
    }
    free(links);
}
