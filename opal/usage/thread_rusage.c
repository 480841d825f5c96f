/* Linux brings RUSAGE_THREAD up to date only at the scheduler's tick, so a busy 3 ms can read as
 * 0. The thread's CPU clock is exact but does not tell user from system time. So the total comes
 * from the clock, and getrusage is asked for the split only when that can have changed. */
#include "opal/base/compiler.h"
#include "opal/clock/step.h"
#include "opal/process/hooks.h"
#include "opal/usage/cpu.h"
#include "opal/usage/rusage.h"

/* The shortest scheduler tick that Linux offers. */
#define SPLIT_LIFE_NS OPAL_NS_PER_MS

static OPAL_THREAD_LOCAL struct history {
    int64_t split_expires_ns;
    double system_share;
    int64_t total_ns;
    int64_t system_ns;
} history;

/* A child's CPU time starts again from zero. */
static void forget(void)
{
    history = (struct history){};
}

static OPAL_CONSTRUCTOR void load(void)
{
    opal_on_fork_child(forget);
}

static int64_t total_ns(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) != 0) {
        return -1;
    }
    return opal_ns_from_parts(now.tv_sec, now.tv_nsec);
}

int opal_thread_cpu_read(wtime_usage *usage)
{
    const int64_t now_ns = total_ns();
    if (now_ns < 0) {
        return WTIME_ERR_SYSTEM;
    }
    if (now_ns >= history.split_expires_ns) {
        wtime_usage split;
        if (opal_rusage_read(RUSAGE_THREAD, &split) != WTIME_SUCCESS) {
            return WTIME_ERR_SYSTEM;
        }
        history.system_share =
            (double)split.system_ns / (double)OPAL_MAX(split.user_ns + split.system_ns, 1);
        history.split_expires_ns = now_ns + SPLIT_LIFE_NS;
    }
    /* System time follows the latest share, but neither it nor user time may decrease. */
    const int64_t owed_ns = (int64_t)((double)now_ns * history.system_share) - history.system_ns;
    history.system_ns += OPAL_MAX(OPAL_MIN(owed_ns, now_ns - history.total_ns), 0);
    history.total_ns = now_ns;
    usage->system_ns = history.system_ns;
    usage->user_ns = now_ns - history.system_ns;
    return WTIME_SUCCESS;
}

int opal_thread_cpu_granularity(wtime_granularity *granularity)
{
    granularity->cpu_ns = opal_observed_step_ns(total_ns);
    granularity->split_ns = opal_rusage_split_ns();
    return granularity->cpu_ns > 0 ? WTIME_SUCCESS : WTIME_ERR_SYSTEM;
}
