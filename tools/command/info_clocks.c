#include "tools/command/info_clocks.h"

#include <math.h>
#include <sys/time.h>
#include <time.h>

#include "opal/base/arithmetic.h"
#include "opal/clock/step.h"
#include "opal/clock/system.h"
#include "opal/wtime.h"

enum {
    ROUNDS = 15,
    READS_PER_ROUND = 500,
    CHECK_NS = 20000000,
    CHECK_LIMIT_NS = 1000,
};

static int64_t posix_clock_ns(clockid_t clock)
{
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return opal_ns_from_parts(now.tv_sec, now.tv_nsec);
}

static int64_t usage_ns(wtime_scope scope)
{
    wtime_usage usage = {0, 0, 0};
    wtime_usage_read(scope, &usage);
    return wtime_usage_cpu_ns(usage);
}

static int64_t time_of_day_ns(void)
{
    struct timeval now;
    gettimeofday(&now, nullptr);
    return opal_ns_from_parts(now.tv_sec, now.tv_usec * OPAL_NS_PER_US);
}

/* The bare call is what is timed; turning it into nanoseconds is only for the resolution. */
#define CLOCKS(X)                                                                                  \
    X(now, "MPI_Wtime, wtime_now", wtime_now(), 1e9)                                               \
    X(ns, "wtime_ns", wtime_ns(), 1)                                                               \
    X(relaxed, "wtime_ns_relaxed", wtime_ns_relaxed(), 1)                                          \
    X(reference, opal_system_clock_name(), opal_system_clock_ns(), 1)                              \
    X(monotonic, "CLOCK_MONOTONIC", posix_clock_ns(CLOCK_MONOTONIC), 1)                            \
    X(realtime, "CLOCK_REALTIME", posix_clock_ns(CLOCK_REALTIME), 1)                               \
    X(day, "gettimeofday", time_of_day_ns(), 1)                                                    \
    X(process, "process CPU time", usage_ns(WTIME_PROCESS), 1)                                     \
    X(thread, "thread CPU time", usage_ns(WTIME_THREAD), 1)

#define DEFINE_READERS(id, name, call, ns_per_unit)                                                \
    static void repeat_##id(void)                                                                  \
    {                                                                                              \
        for (int i = 0; i < READS_PER_ROUND; i++) {                                                \
            (void)(call);                                                                          \
        }                                                                                          \
    }                                                                                              \
    static int64_t nanoseconds_##id(void)                                                          \
    {                                                                                              \
        return (int64_t)((call) * (ns_per_unit));                                                  \
    }
CLOCKS(DEFINE_READERS)

static void add_clock(struct info *info, const char *name, void (*repeat)(void),
                      int64_t (*read_ns)(void))
{
    double best_s = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start_s = wtime_now();
        repeat();
        best_s = fmin(best_s, wtime_now() - start_s);
    }
    const int64_t step_ns = opal_observed_step_ns(read_ns);
    *LIST_ADD(info->clocks) =
        (struct info_clock){.name = memory_copy_text(name),
                            .cost_s = best_s / READS_PER_ROUND,
                            .resolution_s = step_ns > 0 ? opal_seconds_from_ns(step_ns) : NAN};
}

void info_compare_clocks(struct info *info)
{
#define ADD_CLOCK(id, name, call, ns_per_unit) add_clock(info, name, repeat_##id, nanoseconds_##id);
    CLOCKS(ADD_CLOCK)
}

struct info_check info_check_clock(void)
{
    wtime_clock_info clock;
    wtime_clock_query(&clock);
    const int64_t origin_ns = (int64_t)clock.origin_ns;
    int64_t before_ns = opal_system_clock_ns() - origin_ns;
    const int64_t end_ns = before_ns + CHECK_NS;
    int64_t previous_ns = 0;
    int64_t worst_ns = 0;
    double reads = 0;
    double backward_steps = 0;
    while (before_ns < end_ns) {
        const int64_t ours_ns = (int64_t)wtime_ns();
        const int64_t after_ns = opal_system_clock_ns() - origin_ns;
        worst_ns = OPAL_MAX(worst_ns, OPAL_MAX(before_ns - ours_ns, ours_ns - after_ns));
        backward_steps += ours_ns < previous_ns;
        reads++;
        previous_ns = ours_ns;
        before_ns = after_ns;
    }
    return (struct info_check){.passed = flag_of(backward_steps == 0 && worst_ns <= CHECK_LIMIT_NS),
                               .reads = reads,
                               .backward_steps = backward_steps,
                               .worst_deviation_s = opal_seconds_from_ns(worst_ns)};
}
