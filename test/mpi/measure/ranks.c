/* wtime_measure on an operation whose true length is known. */
#include <math.h>

#include "mpi/wtime_mpi.h"
#include "test/support/ranks.h"
#include "test/support/truth.h"
#include "test/support/work.h"

static constexpr int64_t BUSY_NS = 200000;

static int calls;
static int prepared;
static int verified;

static int be_busy_on_rank_1(void *argument)
{
    const int64_t end_ns = world_rank == 1 ? true_ns() + BUSY_NS : 0;
    while (true_ns() < end_ns) {
    }
    return ++calls == *(const int *)argument && world_rank == 1;
}

/* Makes the other rank wait, which no sample may include. */
static int prepare_slowly(void *)
{
    work_spin_ns(world_rank == 0 ? 5 * BUSY_NS : 0);
    return ++prepared != calls + 1;
}

static int verify(void *)
{
    return ++verified != calls;
}

static void check_known_length(wtime_sync *sync)
{
    int failing_call = 0;
    wtime_measurement result;
    wtime_measure_options options = wtime_measure_defaults();
    options.prepare = prepare_slowly;
    options.verify = verify;
    int status = WTIME_SUCCESS;
    bool is_accurate = false;
    /* A busy machine can put the clock off, within its bound, by more than 1% of this. */
    for (int attempt = 0; attempt < 5 && !is_accurate; attempt++) {
        wtime_sync_update(sync);
        status |= wtime_measure(sync, be_busy_on_rank_1, &failing_call, &options, &result);
        is_accurate = fabs(result.median_s / (BUSY_NS * 1e-9) - 1) <= 0.01;
    }
    ranks_note("median", result.median_s);
    ranks_note("disturbed", result.disturbed);
    ranks_check(status == WTIME_SUCCESS &&
                    result.min_s >= BUSY_NS * 0.995e-9 - result.clock_error_s &&
                    result.min_s <= result.ci_low_s && result.ci_low_s <= result.median_s &&
                    result.median_s <= result.ci_high_s && result.min_s <= result.p99_s,
                "no sample is shorter than the work, and the figures are in order");
    /* What it does not mark, it must have right. */
    const bool marked = result.disturbed || !result.converged || result.clock_error_s > 20e-6;
    ranks_check(marked || is_accurate, "200 us is measured within 1%, or marked");
    ranks_check(marked || (result.slowest_rank == 1 && result.slowest_share > 0.9),
                "and rank 1 is named");
    ranks_check(ranks_largest(result.median_s) == result.median_s &&
                    (world_rank != 1 || result.own_mean_s >= BUSY_NS * 0.999e-9) &&
                    result.mean_local_s >= BUSY_NS * 0.999e-9 / world_size,
                "all ranks have the result, and each its own time");
}

static void check_counts(wtime_sync *sync)
{
    int failing_call = 0;
    wtime_measurement result;
    wtime_measure_options options = wtime_measure_defaults();
    options.samples = 37;
    options.warmups = 5;
    calls = 0;
    wtime_measure(sync, be_busy_on_rank_1, &failing_call, &options, &result);
    ranks_check(result.samples == 37 && calls == 5 + 37 + result.dropped,
                "every call is a warm-up, a sample or dropped");

    options = (wtime_measure_options){.precision = 0, .budget_s = 0};
    wtime_measure(sync, be_busy_on_rank_1, &failing_call, &options, &result);
    ranks_check(result.samples == 9, "with no budget there are still 9 samples");

    failing_call = calls + 3;
    ranks_check(wtime_measure(sync, be_busy_on_rank_1, &failing_call, nullptr, &result) ==
                    WTIME_ERR_CALLBACK,
                "one rank's failure is every rank's");
    options.samples = world_rank == 0 ? -1 : 5;
    ranks_check(wtime_measure(sync, be_busy_on_rank_1, nullptr, &options, &result) ==
                        WTIME_ERR_ARGUMENT &&
                    wtime_measure(sync, nullptr, nullptr, nullptr, &result) == WTIME_ERR_ARGUMENT,
                "bad arguments are refused");
}

int main(void)
{
    wtime_sync *sync = nullptr;
    ranks_begin(MPI_THREAD_SINGLE);
    wtime_sync_create(MPI_COMM_WORLD, &sync);
    check_known_length(sync);
    check_counts(sync);
    wtime_sync_free(&sync);
    return MPI_Finalize();
}
