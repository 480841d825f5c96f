/* The gettimeofday and times back ends, on made-up readings: the build renames those calls. */
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include "opal/base/arithmetic.h"
#include "opal/clock/system.h"
#include "opal/usage/cpu.h"
#include "test/support/tap.h"

static struct timeval time_of_day = {1700000000, 500000};

int gettimeofday(struct timeval *restrict now, [[maybe_unused]] void *restrict zone)
{
    *now = time_of_day;
    return 0;
}

clock_t times(struct tms *now)
{
    const long per_second = sysconf(_SC_CLK_TCK);
    *now = (struct tms){.tms_utime = per_second, .tms_stime = 90000 * per_second, .tms_cutime = 9};
    return (clock_t)-1;
}

int main(void)
{
    const int64_t start_ns = opal_system_clock_ns();
    time_of_day.tv_usec += 7;
    tap_equal(opal_system_clock_ns() - start_ns, 7000, "gettimeofday moves in microseconds");
    time_of_day.tv_sec -= 3600;
    tap_equal(opal_system_clock_ns() - start_ns, 7000, "set back an hour, it does not go back");
    time_of_day.tv_sec += 1;
    tap_equal(opal_system_clock_ns() - start_ns, OPAL_NS_PER_S + 7000, "nor stand still");

    wtime_usage usage = {};
    opal_process_cpu_read(&usage);
    tap_equal(usage.user_ns, OPAL_NS_PER_S, "times ticks are scaled by _SC_CLK_TCK");
    tap_equal(usage.system_ns, 90000 * OPAL_NS_PER_S, "past a day too");
    return tap_done();
}
