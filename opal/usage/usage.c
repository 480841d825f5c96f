/* The public functions for CPU time. */
#include <errno.h>

#include "opal/base/arithmetic.h"
#include "opal/usage/cpu.h"
#include "opal/wtime.h"

static bool is_scope(wtime_scope scope)
{
    return scope == WTIME_PROCESS || scope == WTIME_THREAD;
}

int wtime_usage_read(wtime_scope scope, wtime_usage *usage)
{
    if (usage == nullptr || !is_scope(scope)) {
        return WTIME_ERR_ARGUMENT;
    }
    const int saved_errno = errno;
    const int status =
        scope == WTIME_PROCESS ? opal_process_cpu_read(usage) : opal_thread_cpu_read(usage);
    errno = saved_errno;
    if (status == WTIME_SUCCESS) {
        usage->wall_ns = (int64_t)wtime_ns();
    }
    return status;
}

int wtime_usage_granularity(wtime_scope scope, wtime_granularity *granularity)
{
    if (granularity == nullptr || !is_scope(scope)) {
        return WTIME_ERR_ARGUMENT;
    }
    const int saved_errno = errno;
    granularity->wall_ns = (int64_t)(wtime_tick() * 1e9 + 0.25);
    const int status = scope == WTIME_PROCESS ? opal_process_cpu_granularity(granularity)
                                              : opal_thread_cpu_granularity(granularity);
    errno = saved_errno;
    return status;
}

wtime_usage wtime_usage_zero(void)
{
    return (wtime_usage){0, 0, 0};
}

wtime_usage wtime_usage_add(wtime_usage a, wtime_usage b)
{
    return (wtime_usage){opal_add_saturating(a.wall_ns, b.wall_ns),
                         opal_add_saturating(a.user_ns, b.user_ns),
                         opal_add_saturating(a.system_ns, b.system_ns)};
}

wtime_usage wtime_usage_subtract(wtime_usage later, wtime_usage earlier)
{
    return (wtime_usage){opal_subtract_saturating(later.wall_ns, earlier.wall_ns),
                         opal_subtract_saturating(later.user_ns, earlier.user_ns),
                         opal_subtract_saturating(later.system_ns, earlier.system_ns)};
}

int64_t wtime_usage_cpu_ns(wtime_usage usage)
{
    return opal_add_saturating(usage.user_ns, usage.system_ns);
}

int wtime_usage_start(wtime_stopwatch *stopwatch, wtime_scope scope)
{
    if (stopwatch == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    if (stopwatch->running) {
        return WTIME_ERR_STOPWATCH;
    }
    const int status = wtime_usage_read(scope, &stopwatch->started);
    if (status == WTIME_SUCCESS) {
        stopwatch->scope = scope;
        stopwatch->running = 1;
    }
    return status;
}

int wtime_usage_stop(wtime_stopwatch *stopwatch, wtime_usage *lap)
{
    if (stopwatch == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    if (!stopwatch->running) {
        return WTIME_ERR_STOPWATCH;
    }
    wtime_usage now;
    const int status = wtime_usage_read(stopwatch->scope, &now);
    if (status != WTIME_SUCCESS) {
        return status;
    }
    const wtime_usage elapsed = wtime_usage_subtract(now, stopwatch->started);
    stopwatch->total = wtime_usage_add(stopwatch->total, elapsed);
    stopwatch->running = 0;
    if (lap != nullptr) {
        *lap = elapsed;
    }
    return WTIME_SUCCESS;
}
