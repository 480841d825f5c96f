/* The slack of the aligned start, on one rank whose reduction is held up on demand. */
#include "mpi/wtime_mpi.h"
#include "opal/base/compiler.h"
#include "test/support/ranks.h"
#include "test/support/work.h"

static int64_t delay_ns;
static int64_t once_ns;
static int calls;

/* Stands in for the MPI's: with one rank, a reduction in place has nothing to do. */
OPAL_EXPORT int PMPI_Allreduce(const void *sendbuf, [[maybe_unused]] void *recvbuf,
                               [[maybe_unused]] int count, [[maybe_unused]] MPI_Datatype datatype,
                               [[maybe_unused]] MPI_Op op, [[maybe_unused]] MPI_Comm comm)
{
    work_spin_ns(delay_ns + once_ns);
    once_ns = 0;
    return sendbuf == MPI_IN_PLACE ? MPI_SUCCESS : MPI_ERR_BUFFER;
}

/* The least slack over some starts, which a stall of the machine can only raise. */
static double least_slack_s(wtime_sync *sync, int starts)
{
    double least_s = 1;
    for (int i = 0; i < starts; i++) {
        wtime_start start;
        wtime_sync_start(sync, &start);
        least_s = start.slack_s < least_s ? start.slack_s : least_s;
    }
    return least_s;
}

static int stall_before_the_tenth_call(void *)
{
    once_ns = ++calls == 10 ? 20000000 : 0;
    return 0;
}

static int be_slow_in_the_tenth_call(void *)
{
    work_spin_ns(calls == 10 ? 500000000 : 0);
    return 0;
}

static void check_dropping(wtime_sync *sync)
{
    const wtime_measure_options options = {.samples = 50, .prepare = stall_before_the_tenth_call};
    wtime_measurement result;
    wtime_measure(sync, be_slow_in_the_tenth_call, nullptr, &options, &result);
    ranks_check(result.samples == 50 && result.dropped >= 1 && result.p99_s < 0.5,
                "the sample of a missed start is dropped and counted");
}

int main(void)
{
    wtime_sync *sync = nullptr;
    wtime_start start;
    int missed = 0;
    ranks_begin(MPI_THREAD_SINGLE);
    wtime_sync_create(MPI_COMM_WORLD, &sync);
    least_slack_s(sync, 1000);

    once_ns = 20000000;
    wtime_sync_start(sync, &start);
    wtime_sync_missed(sync, &missed);
    ranks_check(start.missed && missed == 1, "a missed start is reported");
    const double before_s = start.slack_s;
    wtime_sync_start(sync, &start);
    ranks_check(start.slack_s > before_s && start.slack_s <= 2 * before_s,
                "it raises the slack, but not to the length of the stall");

    delay_ns = 1000000;
    least_slack_s(sync, 40);
    ranks_check(least_slack_s(sync, 10) > 1e-3, "a slow network is given the slack that it needs");
    delay_ns = 0;
    ranks_check(least_slack_s(sync, 1000) < 1e-4, "and the slack shrinks again afterwards");
    check_dropping(sync);
    wtime_sync_free(&sync);
    return MPI_Finalize();
}
