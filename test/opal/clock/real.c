/* The real clock against the system's. WTIME_TEST_SOAK_S sets how long the long check runs. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "mpi/wtime/names.h"
#include "opal/base/arithmetic.h"
#include "opal/clock/system.h"
#include "opal/wtime.h"
#include "test/support/random.h"
#include "test/support/tap.h"
#include "test/support/work.h"

static double in_constructor_s = -1;
static int64_t origin_ns;

static __attribute__((constructor)) void read_early(void)
{
    in_constructor_s = MPI_Wtime();
}

/* The system clock, on our origin. With the gettimeofday fallback this copy of it is ours too. */
static int64_t system_ns(void)
{
    return opal_system_clock_ns() - origin_ns;
}

static int64_t deviation_ns(void)
{
    const int64_t before_ns = system_ns();
    const int64_t ours_ns = (int64_t)(MPI_Wtime() * 1e9 + 0.5);
    const int64_t after_ns = system_ns();
    return OPAL_MAX(before_ns - ours_ns, ours_ns - after_ns);
}

static void check_origin(void)
{
    const double first_s = wtime_now();
    wtime_init();
    wtime_init();
    const double later_s = PMPI_Wtime();
    tap_check(0 <= in_constructor_s && in_constructor_s <= first_s && first_s <= later_s &&
                  later_s < 600,
              "one origin, fixed at load, for a constructor and after wtime_init");
    const uint64_t before_ns = wtime_ns();
    const double between_s = wtime_now();
    const uint64_t after_ns = wtime_ns();
    tap_within(between_s * 1e9, (double)before_ns - 1, (double)after_ns + 2,
               "wtime_ns and wtime_now are one clock");
    tap_within((double)wtime_ns_relaxed(), (double)before_ns - 1e4, (double)after_ns + 6e10,
               "and so is wtime_ns_relaxed");
}

static void check_soak(void)
{
    const char *setting = getenv("WTIME_TEST_SOAK_S");
    const int64_t duration_ns = (setting ? strtol(setting, nullptr, 10) : 1) * OPAL_NS_PER_S;
    int64_t worst_ns = 0;
    errno = EDOM;
    bool kept_errno = true;
    for (const int64_t end_ns = system_ns() + duration_ns; system_ns() < end_ns;) {
        for (uint64_t reads = random_of_any_size(20) + 1; reads > 0; reads--) {
            const int64_t deviation = deviation_ns();
            worst_ns = OPAL_MAX(worst_ns, deviation);
        }
        kept_errno = kept_errno && errno == EDOM;
        work_sleep_ns((int64_t)random_of_any_size(30) % (duration_ns / 16));
        errno = EDOM;
    }
    tap_within((double)worst_ns, 0, 1000, "dense and sparse reads stay within 1 us of the system");
    tap_check(kept_errno, "and leave errno alone");
}

static _Atomic double latest_s;
static _Atomic int steps_back;

static void *race(void *unused)
{
    for (const double end_s = wtime_now() + 0.6; latest_s < end_s;) {
        const double seen_s = atomic_load(&latest_s);
        const double now_s = wtime_now();
        steps_back += now_s < seen_s;
        atomic_store(&latest_s, now_s);
    }
    return unused;
}

static void check_threads(void)
{
    pthread_t threads[3];
    for (size_t i = 0; i < OPAL_COUNT_OF(threads); i++) {
        pthread_create(&threads[i], nullptr, race, nullptr);
    }
    for (size_t i = 0; i < OPAL_COUNT_OF(threads); i++) {
        pthread_join(threads[i], nullptr);
    }
    tap_equal(steps_back, 0, "no read is earlier than one that another thread has shown");
}

enum {
    CHAIN_LINKS = 1 << 22,
    CHAIN_STEPS = 24,
    CHAIN_TRIALS = 401,
    CHAIN_MIDDLE = CHAIN_TRIALS / 2,
};

static int compare_ns(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* An unordered read finishes ahead of the misses, and times them as almost nothing. */
static void check_cache_misses(void)
{
    static volatile uint32_t next[CHAIN_LINKS];
    static int64_t spans_ns[2][CHAIN_TRIALS];
    for (uint32_t i = 0; i < CHAIN_LINKS; i++) {
        next[i] = (i * 1664525 + 1013904223) % CHAIN_LINKS;
    }
    uint32_t link = 0;
    for (int trial = 0; trial < 2 * CHAIN_TRIALS; trial++) {
        const int ours = trial % 2;
        const int64_t start_ns = ours ? (int64_t)wtime_ns() : system_ns();
#pragma GCC unroll 24
        for (int step = 0; step < CHAIN_STEPS; step++) {
            link = next[link];
        }
        spans_ns[ours][trial / 2] = (ours ? (int64_t)wtime_ns() : system_ns()) - start_ns;
    }
    qsort(spans_ns[0], CHAIN_TRIALS, sizeof(int64_t), compare_ns);
    qsort(spans_ns[1], CHAIN_TRIALS, sizeof(int64_t), compare_ns);
    const double system_median_ns = (double)spans_ns[0][CHAIN_MIDDLE];
    const double our_median_ns = (double)spans_ns[1][CHAIN_MIDDLE];
    const double step_ns = wtime_tick() * 1e9;
    tap_within(our_median_ns, system_median_ns / 2 - step_ns, system_median_ns * 2 + 2 * step_ns,
               "a chain of cache misses takes as long as on the system clock");
}

static void check_tick(void)
{
    const double tick_s = MPI_Wtick();
    int steps = 0;
    int much_smaller = 0;
    int about_as_small = 0;
    while (steps < 20000) {
        const double before_s = MPI_Wtime();
        const double step_s = MPI_Wtime() - before_s;
        steps += step_s > 0;
        much_smaller += step_s > 0 && step_s < tick_s / 4;
        about_as_small += step_s > 0 && step_s < tick_s * 4;
    }
    tap_check(tick_s == PMPI_Wtick() && tick_s == wtime_tick() && much_smaller < steps / 100 &&
                  about_as_small > steps / 100,
              "MPI_Wtick, %g s, is the step that MPI_Wtime shows", tick_s);
}

static void check_a_second_is_a_second(void)
{
    const double rate = wtime_cycles_per_second();
    const int64_t outer_start_ns = system_ns();
    const uint64_t start_cycles = wtime_cycles();
    const double start_s = wtime_now();
    work_sleep_ns(100 * OPAL_NS_PER_MS);
    const double inner_s = wtime_now() - start_s;
    const double cycles_s = (double)(wtime_cycles() - start_cycles) / rate;
    const double outer_s = (double)(system_ns() - outer_start_ns) * 1e-9;
    tap_within(inner_s, 0.09, outer_s + 1e-6, "a sleep of 100 ms takes at least that");
    tap_within(cycles_s, inner_s * 0.999, outer_s * 1.001, "cycles over their rate are seconds");
}

int main(void)
{
    wtime_clock_info info;
    tap_equal(wtime_clock_query(nullptr), WTIME_ERR_ARGUMENT, "a null query is refused");
    wtime_clock_query(&info);
    origin_ns = (int64_t)info.origin_ns;
    check_origin();
    check_soak();
    check_threads();
    check_cache_misses();
    check_tick();
    check_a_second_is_a_second();

    wtime_clock_query(&info);
    printf("# %s, %s: %s\n", info.counter, info.system_clock, info.reason);
    if (info.uses_counter || getenv("WTIME_TEST_NEEDS_COUNTER") != nullptr) {
        tap_check(info.epochs > 0, "those reads used the counter");
    } else {
        tap_skip("those reads used the counter", info.reason);
    }
    return tap_done();
}
