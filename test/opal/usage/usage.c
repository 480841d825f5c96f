/* CPU time, on every system. */
#include "opal/base/arithmetic.h"
#include "opal/wtime.h"
#include "test/support/tap.h"
#include "test/support/work.h"

#define MS OPAL_NS_PER_MS

static void burn(wtime_scope scope, int64_t ns)
{
    wtime_usage start;
    wtime_usage now;
    wtime_usage_read(scope, &start);
    do {
        work_spin_ns(MS);
        wtime_usage_read(scope, &now);
        now = wtime_usage_subtract(now, start);
    } while (wtime_usage_cpu_ns(now) < ns && now.wall_ns < 30 * OPAL_NS_PER_S);
}

static void check_scope(wtime_scope scope, const char *name)
{
    wtime_granularity step;
    if (wtime_usage_granularity(scope, &step) == WTIME_ERR_UNSUPPORTED) {
        wtime_usage usage;
        tap_check(scope == WTIME_THREAD && wtime_usage_read(scope, &usage) == WTIME_ERR_UNSUPPORTED,
                  "%s: a system without it says so", name);
        return;
    }
    tap_check(step.wall_ns > 0 && step.cpu_ns > 0 && step.split_ns > 0 && step.cpu_ns < 20 * MS,
              "%s: the granularity is known (%lld ns)", name, (long long)step.cpu_ns);

    wtime_stopwatch stopwatch = {};
    wtime_usage busy = {};
    wtime_usage asleep = {};
    wtime_usage_start(&stopwatch, scope);
    burn(scope, 60 * MS);
    wtime_usage_stop(&stopwatch, &busy);
    work_sleep_ns(20 * MS);
    wtime_usage_start(&stopwatch, scope);
    work_sleep_ns(120 * MS);
    wtime_usage_stop(&stopwatch, &asleep);

    tap_within((double)wtime_usage_cpu_ns(busy), 60e6,
               (double)(busy.wall_ns + 4 * step.cpu_ns + 10 * MS),
               "  busy time counts, and no faster than the wall clock");
    tap_check(asleep.wall_ns >= 100 * MS && wtime_usage_cpu_ns(asleep) < 50 * MS,
              "  sleep counts as wall time alone");
    tap_check(stopwatch.total.wall_ns == busy.wall_ns + asleep.wall_ns &&
                  stopwatch.total.user_ns == busy.user_ns + asleep.user_ns &&
                  stopwatch.total.system_ns == busy.system_ns + asleep.system_ns,
              "  the total is the sum of the laps");
}

static void check_misuse(void)
{
    wtime_stopwatch stopwatch = {};
    wtime_usage usage;
    tap_equal(wtime_usage_stop(&stopwatch, nullptr), WTIME_ERR_STOPWATCH, "stop before start");
    wtime_usage_start(&stopwatch, WTIME_PROCESS);
    tap_equal(wtime_usage_start(&stopwatch, WTIME_PROCESS), WTIME_ERR_STOPWATCH, "start twice");
    tap_equal(wtime_usage_stop(&stopwatch, nullptr), WTIME_SUCCESS, "which spoils nothing");
    tap_equal(wtime_usage_read((wtime_scope)7, &usage), WTIME_ERR_ARGUMENT, "an unknown scope");
    tap_equal(wtime_usage_read(WTIME_PROCESS, nullptr), WTIME_ERR_ARGUMENT, "a null result");
}

int main(void)
{
    check_scope(WTIME_PROCESS, "process");
    check_scope(WTIME_THREAD, "thread");
    check_misuse();
    return tap_done();
}
