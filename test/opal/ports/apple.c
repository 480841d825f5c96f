/* The Apple back ends, on made-up Mach readings. */
#include <mach/mach.h>
#include <mach/mach_time.h>

#include "opal/base/arithmetic.h"
#include "opal/clock/system.h"
#include "opal/usage/cpu.h"
#include "test/support/tap.h"

static uint64_t ticks;
static mach_timebase_info_data_t timebase;
static int thread_status;

uint64_t mach_absolute_time(void)
{
    return ticks;
}

int mach_timebase_info(mach_timebase_info_data_t *info)
{
    *info = timebase;
    return KERN_SUCCESS;
}

mach_port_t pthread_mach_thread_np([[maybe_unused]] pthread_t thread)
{
    return 7;
}

int thread_info(mach_port_t thread, int flavor, thread_info_t info, mach_msg_type_number_t *count)
{
    if (thread != 7 || flavor != THREAD_BASIC_INFO || *count != THREAD_BASIC_INFO_COUNT) {
        return 1;
    }
    *(thread_basic_info_data_t *)info = (thread_basic_info_data_t){{4000, 999999}, {3, 1}};
    return thread_status;
}

static int64_t ns_at(uint32_t numerator, uint32_t denominator, uint64_t reading)
{
    timebase = (mach_timebase_info_data_t){numerator, denominator};
    ticks = reading;
    return opal_system_clock_ns();
}

int main(void)
{
    tap_equal(ns_at(1, 1, 123456789), 123456789, "Intel: ticks are nanoseconds");
    tap_equal(ns_at(125, 3, 24000000), OPAL_NS_PER_S, "timebase 125/3: 24,000,000 ticks are 1 s");
    tap_equal(opal_system_clock_step_ns(), 42, "and the step is 42 ns");
    tap_equal(ns_at(1000000000, 18431683, UINT64_C(18431683) * 1002), 1002 * OPAL_NS_PER_S,
              "timebase 1,000,000,000/18,431,683: no wrap past 1,001 s");

    wtime_usage usage = {};
    opal_thread_cpu_read(&usage);
    tap_equal(usage.user_ns, INT64_C(4000999999000), "thread_info's user time");
    tap_equal(usage.system_ns, INT64_C(3000001000), "thread_info's system time");
    thread_status = 5;
    tap_equal(opal_thread_cpu_read(&usage), WTIME_ERR_SYSTEM, "a Mach failure is an error");
    return tap_done();
}
