/* The clock's public functions. */
#include "opal/clock/clock.h"

#include <float.h>

#include "opal/base/arithmetic.h"
#include "opal/clock/step.h"
#include "opal/clock/system.h"
#include "opal/process/hooks.h"
#include "opal/process/runtime.h"
#include "opal/wtime.h"

struct opal_clock opal_process_clock = OPAL_CLOCK_INITIALIZER;

static void after_fork(void)
{
    opal_clock_after_fork(&opal_process_clock);
}

static OPAL_CONSTRUCTOR void load(void)
{
    struct opal_clock *leader = opal_runtime_join()->clock;
    opal_clock_start(leader);
    if (leader == &opal_process_clock) {
        opal_on_fork_child(after_fork);
    } else {
        opal_clock_follow(&opal_process_clock, leader);
    }
}

void wtime_init(void)
{
    opal_clock_start(wtime_runtime()->clock);
}

OPAL_HOT double wtime_now(void)
{
    return opal_clock_seconds(&opal_process_clock);
}

OPAL_HOT uint64_t wtime_ns(void)
{
    return opal_clock_ns(&opal_process_clock);
}

OPAL_HOT uint64_t wtime_ns_relaxed(void)
{
    return opal_clock_ns_relaxed(&opal_process_clock);
}

uint64_t wtime_cycles(void)
{
    return opal_counter_ordered().ticks;
}

static int64_t read_ns(void)
{
    return (int64_t)opal_clock_ns(&opal_process_clock);
}

double wtime_tick(void)
{
    static _Atomic int64_t step_ns;
    if (OPAL_LOAD(step_ns) == 0) {
        /* Reads in a burst first, so that an epoch opens and the step is that of the counter, if it
         * is usable. */
        for (int i = 0; i < 10000; i++) {
            read_ns();
        }
        const int64_t claimed_ns = opal_system_clock_step_ns();
        const int64_t observed_ns = opal_observed_step_ns(read_ns);
        int64_t unknown = 0;
        atomic_compare_exchange_strong(&step_ns, &unknown, OPAL_MAX(claimed_ns, observed_ns));
    }
    /* After years of running, the spacing of doubles is coarser than the clock's step. */
    const double spacing_s = wtime_now() * DBL_EPSILON;
    const double step_s = opal_seconds_from_ns(OPAL_LOAD(step_ns));
    return OPAL_MAX(step_s, spacing_s);
}

double wtime_cycles_per_second(void)
{
    static _Atomic int64_t known_hz;
    if (OPAL_LOAD(known_hz) == 0) {
        const struct opal_sample first = opal_clock_sample(0);
        struct opal_sample last = first;
        while (last.latest_ns - first.latest_ns < 10 * OPAL_NS_PER_MS) {
            last = opal_clock_sample(0);
        }
        const int64_t twice_ns =
            (last.earliest_ns - first.earliest_ns) + (last.latest_ns - first.latest_ns);
        const uint64_t hz =
            opal_scale(last.ticks - first.ticks, 2 * OPAL_NS_PER_S, (uint64_t)twice_ns);
        int64_t unknown = 0;
        atomic_compare_exchange_strong(&known_hz, &unknown, (int64_t)hz);
    }
    return (double)OPAL_LOAD(known_hz);
}

int wtime_clock_query(wtime_clock_info *info)
{
    static const char *const reasons[] = {
        [OPAL_COUNTER_TRUSTED] = "the kernel's own clock runs on this counter",
        [OPAL_COUNTER_SWITCHED_OFF] = "WTIME_CLOCK=system turns the counter off",
        [OPAL_COUNTER_BAD_SETTING] = "WTIME_CLOCK is neither auto nor system",
        [OPAL_COUNTER_SOURCE_UNKNOWN] = "the system does not say what its clock runs on",
        [OPAL_COUNTER_NOT_THE_SOURCE] = "the kernel's clock does not run on a counter wtime reads",
        [OPAL_COUNTER_CANNOT_CALIBRATE] = "the counter's rate could not be measured",
    };
    if (info == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    struct opal_clock *clock = wtime_runtime()->clock;
    const enum opal_counter_verdict verdict = opal_clock_verdict(clock);
    *info = (wtime_clock_info){
        .uses_counter = verdict == OPAL_COUNTER_TRUSTED,
        .reason = reasons[verdict],
        .counter = OPAL_COUNTER_NAME,
        .system_clock = opal_system_clock_name(),
        .origin_ns = (uint64_t)OPAL_LOAD(clock->origin_ns),
        .error_ns = (uint64_t)OPAL_LOAD(clock->error_ns),
        .epochs = OPAL_LOAD(clock->state) >> 32,
    };
    return WTIME_SUCCESS;
}
