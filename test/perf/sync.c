/* The global clock: its cost, its true error, and the aligned start beside MPI_Barrier. With an
 * argument, also the error 10 s after two updates. */
#include "test/mpi/sync/truth.h"
#include "test/perf/compare.h"
#include "test/support/ranks.h"

enum {
    CLOCKS = 15,
    STARTS = 20000,
};

static wtime_sync *clocks[CLOCKS];
static volatile double sink;

REPEAT(local, sink = wtime_now())
REPEAT(global, sink = wtime_sync_now(clocks[0]))

static double true_error_ns(const wtime_sync *sync, int64_t origin_ns)
{
    double errors_ns[101];
    for (int i = 0; i < 101; i++) {
        const int64_t before_ns = true_ns();
        const double now_s = wtime_sync_now(sync);
        errors_ns[i] = now_s * 1e9 - (double)(before_ns + true_ns() - 2 * origin_ns) / 2;
    }
    return ranks_largest(fabs(quantile(errors_ns, 101, 0.5)));
}

static void print_spread(const char *what, double *values, const char *unit)
{
    const double median = quantile(values, CLOCKS, 0.5);
    if (world_rank == 0) {
        printf("  %-36s %9.1f %s  (median of %d; worst %.1f)\n", what, median, unit, CLOCKS,
               values[CLOCKS - 1]);
    }
}

static void time_creation(int64_t origin_ns)
{
    double costs_us[CLOCKS];
    double errors_ns[CLOCKS];
    for (int i = 0; i < CLOCKS; i++) {
        MPI_Barrier(MPI_COMM_WORLD);
        const double start_s = wtime_now();
        wtime_sync_create(MPI_COMM_WORLD, &clocks[i]);
        costs_us[i] = ranks_largest(wtime_now() - start_s) * 1e6;
        errors_ns[i] = true_error_ns(clocks[i], origin_ns);
    }
    print_spread("wtime_sync_create", costs_us, "us");
    print_spread("true error after it", errors_ns, "ns");
}

static void time_holdover(int64_t origin_ns)
{
    double errors_ns[CLOCKS];
    double bounds_ns[CLOCKS];
    for (int update = 0; update < 2; update++) {
        work_sleep_ns(1000000000);
        for (int i = 0; i < CLOCKS; i++) {
            wtime_sync_update(clocks[i]);
        }
    }
    work_sleep_ns(10000000000);
    for (int i = 0; i < CLOCKS; i++) {
        errors_ns[i] = true_error_ns(clocks[i], origin_ns);
        bounds_ns[i] = ranks_largest(wtime_sync_error(clocks[i])) * 1e9;
    }
    print_spread("true error 10 s after two updates", errors_ns, "ns");
    print_spread("its bound", bounds_ns, "ns");
}

struct starts {
    double cost_ns;
    double skew_ns;      /* the 99th percentile */
    double kept_skew_ns; /* the same, of the starts that no rank reported as missed */
    double missed_share;
};

static struct starts time_starts(bool aligned)
{
    static double left_ns[3][STARTS];
    static double kept_ns[STARTS];
    wtime_start start = {};
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < STARTS; i++) {
        if (aligned && i % 5000 == 0) {
            wtime_sync_update(clocks[0]);
        }
        (void)(aligned ? wtime_sync_start(clocks[0], &start) : MPI_Barrier(MPI_COMM_WORLD));
        left_ns[0][i] = (double)true_ns();
        left_ns[1][i] = -left_ns[0][i];
        left_ns[2][i] = start.missed;
    }
    const double cost_ns = (left_ns[0][STARTS - 1] - left_ns[0][0]) / STARTS;
    MPI_Allreduce(MPI_IN_PLACE, left_ns, 3 * STARTS, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    size_t kept = 0;
    for (int i = 0; i < STARTS; i++) {
        kept_ns[kept] = left_ns[0][i] += left_ns[1][i];
        kept += left_ns[2][i] == 0;
    }
    return (struct starts){cost_ns, quantile(left_ns[0], STARTS, 0.99),
                           kept > 0 ? quantile(kept_ns, kept, 0.99) : NAN,
                           1 - (double)kept / STARTS};
}

int main(int argc, [[maybe_unused]] char **argv)
{
    ranks_begin(MPI_THREAD_SINGLE);
    const int64_t origin_ns = origin_of_rank_0(MPI_COMM_WORLD);
    time_creation(origin_ns);
    if (argc > 1) {
        time_holdover(origin_ns);
    }
    struct contender reads[] = {{"wtime_sync_now", global, 0}, {"wtime_now", local, 0}};
    compare(reads, 2, 100000);
    const struct starts ours = time_starts(true);
    const struct starts barrier = time_starts(false);
    if (world_rank == 0) {
        print_ratio(reads[0].name, reads[0].median_ns, reads[1].name, reads[1].median_ns);
        print_ratio("wtime_sync_start", ours.cost_ns, "MPI_Barrier", barrier.cost_ns);
        print_ratio("99th-percentile skew, all starts", ours.skew_ns, "MPI_Barrier",
                    barrier.skew_ns);
        print_ratio("the same, of those not missed", ours.kept_skew_ns, "MPI_Barrier",
                    barrier.skew_ns);
        printf("  %-36s %9.1f %%\n", "missed", 100 * ours.missed_share);
    }
    for (int i = 0; i < CLOCKS; i++) {
        wtime_sync_free(&clocks[i]);
    }
    return MPI_Finalize();
}
