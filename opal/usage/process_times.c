/* The fallback for systems without getrusage. */
#include <sys/times.h>
#include <unistd.h>

#include "opal/base/arithmetic.h"
#include "opal/usage/cpu.h"

static int64_t ns_from_ticks(clock_t ticks)
{
    return (int64_t)opal_scale((uint64_t)ticks, OPAL_NS_PER_S, (uint64_t)sysconf(_SC_CLK_TCK));
}

int opal_process_cpu_read(wtime_usage *usage)
{
    struct tms now;
    times(&now); /* its result is an uptime that may wrap through -1, not a failure */
    usage->user_ns = ns_from_ticks(now.tms_utime);
    usage->system_ns = ns_from_ticks(now.tms_stime);
    return WTIME_SUCCESS;
}

int opal_process_cpu_granularity(wtime_granularity *granularity)
{
    granularity->cpu_ns = ns_from_ticks(1);
    granularity->split_ns = granularity->cpu_ns;
    return WTIME_SUCCESS;
}
