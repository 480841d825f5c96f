/* Timing an operation across ranks: steps of samples, each reduced once it is over. */
#include "mpi/measure/measure.h"

#include <math.h>

#include "mpi/sync/public.h"
#include "mpi/sync/sync.h"
#include "opal/base/arithmetic.h"

enum {
    SYNC_ROUNDS = 64,
    /* A start counts as missed only if it is late by more than the sample's time divided by
     * this. */
    HARMLESS_SKEWS_IN_SAMPLE = 200,
};

/* Laid out so that one maximum over the ranks gives all that a sample needs. */
struct stamps {
    int64_t end_ns;
    int64_t start_ns;
    int64_t negated_start_ns;
    int64_t late_ns; /* how far from the agreed instant it started, if it missed that; or 0 */
};

wtime_measure_options wtime_measure_defaults(void)
{
    return (wtime_measure_options){.precision = 0.01, .budget_s = 1, .warmups = -1};
}

static int64_t lateness_ns(const wtime_sync *sync, const wtime_start *start, uint64_t start_ns)
{
    if (!start->missed) {
        return 0;
    }
    const double started_s =
        wtime_sync_now(sync) - opal_seconds_from_ns((int64_t)(wtime_ns() - start_ns));
    return (int64_t)(fabs(started_s - start->instant_s) * 1e9) + 1;
}

/* A rank whose callback fails goes on, so that the others are not left waiting for it. */
static int take_samples(struct measurement *run, struct stamps *own, int64_t *failed)
{
    const wtime_measure_options *options = &run->plan.options;
    for (int i = 0; i < run->plan.step.calls; i++) {
        wtime_start start;
        *failed |= options->prepare != nullptr && options->prepare(run->argument) != 0;
        SYNC_PASS(wtime_sync_start(run->sync, &start));
        const uint64_t start_ns = wtime_ns();
        const int status = run->operation(run->argument);
        const uint64_t end_ns = wtime_ns();
        own[i] = (struct stamps){(int64_t)end_ns, (int64_t)start_ns, 0,
                                 lateness_ns(run->sync, &start, start_ns)};
        *failed |=
            (options->verify != nullptr && options->verify(run->argument) != 0) || status != 0;
    }
    return WTIME_SUCCESS;
}

static void convert_stamps(struct measurement *run, const struct stamps *own, struct stamps *global)
{
    for (int i = 0; i < run->plan.step.calls; i++) {
        const struct sync_time end = sync_convert(run->sync, own[i].end_ns);
        const int64_t start_ns = sync_convert(run->sync, own[i].start_ns).likely_ns;
        global[i] = (struct stamps){end.likely_ns, start_ns, -start_ns, own[i].late_ns};
        run->error_ns = OPAL_MAX(run->error_ns, sync_time_error_ns(end));
    }
}

static int reduce_samples(struct measurement *run, const struct stamps *own)
{
    struct stamps all[MEASURE_BATCH];
    const struct measure_step *step = &run->plan.step;
    convert_stamps(run, own, all);
    SYNC_PASS(sync_allreduce(all, 4 * step->calls, MPI_INT64_T, MPI_MAX, run->sync->comm,
                             run->sync->tree.crowded));
    for (int i = 0; i < step->calls; i++) {
        const int64_t sample_ns = all[i].end_ns + all[i].negated_start_ns;
        const int64_t skew_ns = all[i].start_ns + all[i].negated_start_ns;
        if (all[i].late_ns > 0 &&
            OPAL_MAX(all[i].late_ns, skew_ns) > sample_ns / HARMLESS_SKEWS_IN_SAMPLE &&
            !step->keeps_missed) {
            run->plan.dropped++;
            continue;
        }
        run->kept++;
        run->own_ns += own[i].end_ns - own[i].start_ns;
        run->own_last += sync_convert(run->sync, own[i].end_ns).likely_ns == all[i].end_ns;
        if (run->rank == 0) {
            measure_plan_add(&run->plan, opal_seconds_from_ns(sample_ns),
                             opal_seconds_from_ns(skew_ns));
        }
    }
    return WTIME_SUCCESS;
}

/* The clock is updated after the samples, so that their stamps are interpolated. */
static int run_step(struct measurement *run, double *call_s, double *upkeep_s)
{
    struct stamps own[MEASURE_BATCH];
    int64_t failed = false;
    const double start_s = wtime_now();
    SYNC_PASS(take_samples(run, own, &failed));
    const double end_s = wtime_now();
    *call_s = (end_s - start_s) / run->plan.step.calls;

    int64_t anyone[] = {failed, sync_is_stale(run->sync)};
    SYNC_PASS(
        sync_allreduce(anyone, 2, MPI_INT64_T, MPI_MAX, run->sync->comm, run->sync->tree.crowded));
    if (anyone[0]) {
        return WTIME_ERR_CALLBACK;
    }
    const int recoveries = run->sync->recoveries;
    if (anyone[1]) {
        SYNC_PASS(sync_refresh(run->sync, SYNC_ROUNDS));
        *upkeep_s += wtime_now() - end_s;
    }
    /* A clock jumped during this step, so its samples are dropped. If clocks keep jumping,
     * keeps_missed gets set, and the result is marked as disturbed. */
    if (run->sync->recoveries > recoveries && !run->plan.step.keeps_missed) {
        run->plan.dropped += run->plan.step.is_warmup ? 0 : run->plan.step.calls;
        return WTIME_SUCCESS;
    }
    return run->plan.step.is_warmup ? WTIME_SUCCESS : reduce_samples(run, own);
}

int measure_pass(struct measurement *run)
{
    struct measure_step *step = &run->plan.step;
    const double start_s = wtime_now();
    double call_s = 0;
    double upkeep_s = 0;
    for (;;) {
        if (run->rank == 0) {
            run->plan.slack_s = run->sync->pace.slack_s;
            measure_plan_step(&run->plan, wtime_now() - start_s - upkeep_s, call_s);
        }
        SYNC_PASS(sync_broadcast(step, sizeof *step, run->sync->comm, run->sync->tree.crowded));
        if (step->calls == 0) {
            return step->status;
        }
        SYNC_PASS(run_step(run, &call_s, &upkeep_s));
    }
}

int measure_share(struct measurement *run, wtime_measurement *result)
{
    MPI_Comm comm = run->sync->comm;
    const bool yields = run->sync->tree.crowded;
    int ranks = 0;
    PMPI_Comm_size(comm, &ranks);
    *result = measure_plan_summary(&run->plan);
    SYNC_PASS(sync_broadcast(result, sizeof *result, comm, yields));
    result->own_mean_s = opal_seconds_from_ns(run->own_ns) / (double)run->kept;
    result->own_last = run->own_last;
    result->mean_local_s = result->own_mean_s / ranks;
    SYNC_PASS(sync_allreduce(&result->mean_local_s, 1, MPI_DOUBLE, MPI_SUM, comm, yields));

    /* The count is in the high bits and the rank in the low ones, so that the maximum also gives
     * its rank. */
    int64_t largest[] = {run->own_last << 32 | run->rank, ranks > 1 ? run->error_ns : 0};
    SYNC_PASS(sync_allreduce(largest, 2, MPI_INT64_T, MPI_MAX, comm, yields));
    result->slowest_rank = (int)(largest[0] & INT32_MAX);
    result->slowest_share = (double)(largest[0] >> 32) / (double)run->kept;
    result->clock_error_s = opal_seconds_from_ns(largest[1]);
    int resolved = result->median_s > result->clock_error_s + wtime_tick();
    SYNC_PASS(sync_allreduce(&resolved, 1, MPI_INT, MPI_MIN, comm, yields));
    result->resolved = resolved;
    return WTIME_SUCCESS;
}

struct measurement measure_begin(wtime_sync *sync, wtime_operation operation, void *argument,
                                 wtime_measure_options options, struct measure_pace pace)
{
    struct measurement run = {
        .sync = sync,
        .operation = operation,
        .argument = argument,
        .plan = {.options = options, .pace = pace, .step.keeps_missed = sync->tree.crowded}};
    PMPI_Comm_rank(sync->comm, &run.rank);
    return run;
}

static int measure(struct measurement run, wtime_measurement *result)
{
    int status = WTIME_SUCCESS;
    do {
        status = measure_pass(&run);
    } while (status == WTIME_SUCCESS && run.plan.step.wants_another);
    *result = (wtime_measurement){};
    status = status == WTIME_SUCCESS ? measure_share(&run, result) : status;
    measure_plan_free(&run.plan);
    return status;
}

int wtime_measure(wtime_sync *sync, wtime_operation operation, void *argument,
                  const wtime_measure_options *options, wtime_measurement *result)
{
    const wtime_measure_options chosen = options != nullptr ? *options : wtime_measure_defaults();
    if (sync == nullptr || operation == nullptr || result == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    const struct measure_pace pace = {.takes_turns = false};
    SYNC_RETURN_PUBLICLY(measure(measure_begin(sync, operation, argument, chosen, pace), result));
}
