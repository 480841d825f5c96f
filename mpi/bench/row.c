#include "mpi/bench/row.h"

#include <math.h>
#include <stdlib.h>

#include "mpi/bench/job.h"
#include "opal/statistics/statistics.h"

/* What turns a sample into the time of one message. */
static double scale_of(const struct bench_call *call)
{
    return call->flow & BENCH_ROUND_TRIP ? 0.5 : 1.0 / call->messages;
}

/* Each bucket starts at a power of 2^(1/4) microseconds. Empty ones are left out. */
static void add_histogram(struct bench_row *row, const struct measure_plan *plan, double scale)
{
    double end_s = -INFINITY;
    for (int64_t i = 0; i < plan->count; i++) {
        const double sample_s = fmax(plan->samples_s[i] * scale, 1e-12);
        if (sample_s >= end_s) {
            const double step = floor(BENCH_BUCKETS_TO_DOUBLE * log2(sample_s * 1e6));
            end_s = 1e-6 * exp2((step + 1) / BENCH_BUCKETS_TO_DOUBLE);
            *LIST_ADD(row->bucket_s) = 1e-6 * exp2(step / BENCH_BUCKETS_TO_DOUBLE);
            LIST_ADD(row->bucket_samples);
        }
        row->bucket_samples.items[row->bucket_samples.count - 1]++;
    }
}

static void add_rates(struct bench_row *row, const struct bench_call *call)
{
    const int streams = call->flow & BENCH_BOTH_WAYS ? call->ranks : call->ranks / 2;
    const double megabytes = streams * row->bytes / 1e6;
    row->messages_per_s = streams / row->median_s;
    row->megabytes_per_s = megabytes / row->median_s;
    row->megabytes_low_per_s = megabytes / row->ci_high_s;
    row->megabytes_high_per_s = megabytes / row->ci_low_s;
}

static void mark(struct bench_row *row)
{
    free(row->marks);
    row->marks =
        memory_format("%s%s%s", row->converged == FLAG_NO ? "~" : "",
                      row->disturbed == FLAG_YES ? "!" : "", row->resolved == FLAG_NO ? "?" : "");
}

static struct bench_row *add_row(struct bench_point *point, const wtime_measurement *result,
                                 bench_row_list *rows)
{
    const struct bench_call *call = &point->trial->call;
    const struct measure_plan *plan = &point->alone.plan;
    const double scale = scale_of(call);
    struct bench_row *row = record_append(&bench_row_record, &rows->any);
    row->collective = memory_copy_text(point->trial->choice->name);
    row->ranks = point->trial->team->ranks;
    row->bytes = (double)point->bytes;
    row->datatype = memory_copy_text(call->flow & BENCH_MOVES ? call->type.name : nullptr);
    row->op = memory_copy_text(call->flow & BENCH_REDUCES ? call->reduction.name : nullptr);
    row->median_s = result->median_s * scale;
    row->ci_low_s = result->ci_low_s * scale;
    row->ci_high_s = result->ci_high_s * scale;
    row->min_s = result->min_s * scale;
    row->mean_s = result->mean_s * scale;
    row->p1_s = plan->samples_s[plan->count / 100] * scale;
    row->p10_s = plan->samples_s[plan->count / 10] * scale;
    row->p90_s = plan->samples_s[plan->count - 1 - plan->count / 10] * scale;
    row->p99_s = result->p99_s * scale;
    row->max_s = plan->samples_s[plan->count - 1] * scale;
    row->samples = (double)result->samples;
    row->passes = plan->passes;
    row->dropped = (double)result->dropped;
    row->start_skew_s = result->start_skew_s;
    row->converged = flag_of(result->converged);
    row->disturbed = flag_of(result->disturbed);
    if (point->overlap_count > 0) {
        row->overlap = opal_summarise(point->overlaps, point->overlap_count).median;
    }
    if (call->flow & BENCH_STREAMS) {
        add_rates(row, call);
    }
    add_histogram(row, plan, scale);
    mark(row);
    return row;
}

void bench_add_draft(struct bench_point *point, bench_row_list *rows)
{
    const wtime_measurement result = measure_plan_summary(&point->alone.plan);
    add_row(point, &result, rows);
}

struct rank_figures {
    double mean_s;
    double last;
    double phases_s[BENCH_PHASES];
};

static void add_ranks(struct bench_row *row, const struct bench_point *point,
                      const struct rank_figures *all)
{
    const int ranks = point->trial->team->ranks;
    /* Of a pair, only the rank that leads sees the whole exchange. */
    const int timed = point->trial->call.flow & BENCH_PAIRED ? ranks / 2 : ranks;
    row->mean_local_s = row->post_s = row->work_s = row->wait_s = 0;
    for (int rank = 0; rank < ranks; rank++) {
        *LIST_ADD(row->rank_mean_s) = all[rank].mean_s;
        *LIST_ADD(row->rank_last) = all[rank].last;
        if (rank < timed) {
            row->mean_local_s += all[rank].mean_s / timed;
            row->min_local_s = fmin(row->min_local_s, all[rank].mean_s);
            row->max_local_s = fmax(row->max_local_s, all[rank].mean_s);
        }
        row->post_s += all[rank].phases_s[BENCH_POSTING] / ranks;
        row->work_s += all[rank].phases_s[BENCH_WORKING] / ranks;
        row->wait_s += all[rank].phases_s[BENCH_WAITING] / ranks;
    }
}

void bench_add_row(struct bench_point *point, bench_row_list *rows)
{
    wtime_measurement result;
    measure_share(&point->alone, &result);
    struct rank_figures own = {.mean_s = result.own_mean_s * scale_of(&point->trial->call),
                               .last = (double)result.own_last};
    for (int phase = 0; phase < BENCH_PHASES; phase++) {
        own.phases_s[phase] =
            point->phase_calls > 0 ? point->phases_s[phase] / (double)point->phase_calls : NAN;
    }
    struct rank_figures *all = job_gather(&own, sizeof own, point->trial->team->comm);
    if (rows != nullptr) {
        struct bench_row *row = add_row(point, &result, rows);
        row->slowest_rank = result.slowest_rank;
        row->slowest_share = result.slowest_share;
        row->clock_error_s = result.clock_error_s;
        row->resolved = flag_of(result.resolved);
        mark(row);
        add_ranks(row, point, all);
    }
    free(all);
}
