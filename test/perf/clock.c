/* MPI_Wtime beside the bare counter and the MPI's own. Argument: dense, sparse or brief. */
#include <mpi.h>
#include <pthread.h>
#include <stdatomic.h>

#include "opal/clock/counter.h"
#include "opal/wtime.h"
#include "test/perf/compare.h"
#include "test/perf/own_timer.h"

static thread_local volatile double seconds_sink;
static thread_local volatile uint64_t ticks_sink;
static _Atomic bool stop;

REPEAT(bare, ticks_sink = opal_counter_ordered().ticks)
REPEAT(bare_relaxed, ticks_sink = opal_counter_relaxed().ticks)
REPEAT(ours, seconds_sink = MPI_Wtime())
REPEAT(ours_ns, ticks_sink = wtime_ns())
REPEAT(relaxed, ticks_sink = wtime_ns_relaxed())
REPEAT(theirs, seconds_sink = own_timer())

/* Left to itself, the scheduler may keep both threads on one core. */
static void pin_to(int cpu)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    CPU_SET(cpu, &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
}

static void *read_alongside(void *unused)
{
    pin_to(1);
    while (!stop) {
        MPI_Wtime();
    }
    return unused;
}

static void time_dense_reads(bool in_full)
{
    struct contender all[] = {{"bare ordered counter", bare, 0}, {"MPI_Wtime", ours, 0},
                              {"the MPI's own", theirs, 0},      {"wtime_ns", ours_ns, 0},
                              {"wtime_ns_relaxed", relaxed, 0},  {"bare counter", bare_relaxed, 0}};
    compare(all, OPAL_COUNT_OF(all), 100000);
    print_ratio(all[1].name, all[1].median_ns, all[2].name, all[2].median_ns);
    if (in_full) {
        print_ratio(all[1].name, all[1].median_ns, all[0].name, all[0].median_ns);
        print_ratio(all[3].name, all[3].median_ns, all[0].name, all[0].median_ns);
        print_ratio(all[4].name, all[4].median_ns, all[2].name, all[2].median_ns);
        print_ratio(all[4].name, all[4].median_ns, all[5].name, all[5].median_ns);
    }
}

static double nothing(void)
{
    return 0;
}

static double one_read_ns(double (*volatile timer)(void))
{
    const uint64_t start = opal_counter_ordered().ticks;
    seconds_sink = timer();
    return (double)(opal_counter_ordered().ticks - start) * 1e9 / wtime_cycles_per_second();
}

/* The counter may move in steps of 10 ns, which averaging the middle half smooths out. */
static double middle_mean(double *values, int count)
{
    const int quarter = count / 4;
    double sum = 0;
    quantile(values, (size_t)count, 0.5);
    for (int i = quarter; i < count - quarter; i++) {
        sum += values[i];
    }
    return sum / (count - 2 * quarter);
}

static void time_sparse_reads(const char *what, int64_t gap_ns, int count)
{
    static double costs_ns[3][20000];
    double (*const timers[3])(void) = {nothing, MPI_Wtime, own_timer};
    for (int i = 0; i < count; i++) {
        for (int who = 0; who < 3; who++) {
            (gap_ns > 1000000 ? work_sleep_ns : work_spin_ns)(gap_ns / 3);
            one_read_ns(nothing); /* warms the stopwatch, not the timer */
            costs_ns[who][i] = one_read_ns(timers[who]);
        }
    }
    const double empty_ns = middle_mean(costs_ns[0], count);
    print_ratio(what, middle_mean(costs_ns[1], count) - empty_ns, "the MPI's own",
                middle_mean(costs_ns[2], count) - empty_ns);
}

int main(int argc, char **argv)
{
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    find_own_timer();
    if (strcmp(argv[1], "sparse") == 0) {
        time_sparse_reads("MPI_Wtime, 1 us apart", 1000, 20000);
        time_sparse_reads("MPI_Wtime, 1 ms apart", 1000000, 2000);
        time_sparse_reads("MPI_Wtime, 100 ms apart", 100000000, 80);
        time_sparse_reads("MPI_Wtime, 2 s apart", 2000000000, 16);
    } else if (strcmp(argv[1], "dense") == 0) {
        pthread_t other;
        pin_to(0);
        time_dense_reads(true);
        puts(" with a second thread reading");
        pthread_create(&other, nullptr, read_alongside, nullptr);
        time_dense_reads(true);
        stop = true;
        pthread_join(other, nullptr);
    } else {
        time_dense_reads(false);
    }
    MPI_Finalize();
    return 0;
}
