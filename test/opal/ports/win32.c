/* The Windows back ends, on made-up readings. */
#include <windows.h>

#include "opal/base/arithmetic.h"
#include "opal/clock/system.h"
#include "opal/usage/cpu.h"
#include "test/support/tap.h"

static FILETIME process_times[2] = {{10000000, 0}, {0, 1}};
static FILETIME thread_times[2] = {{3, 0}, {4, 0}};

BOOL QueryPerformanceCounter(LARGE_INTEGER *counts)
{
    counts->QuadPart = INT64_C(7776000000000);
    return 1;
}

BOOL QueryPerformanceFrequency(LARGE_INTEGER *frequency)
{
    frequency->QuadPart = 3000000;
    return 1;
}

HANDLE GetCurrentProcess(void)
{
    return process_times;
}

HANDLE GetCurrentThread(void)
{
    return thread_times;
}

BOOL GetProcessTimes(HANDLE whose, FILETIME *created, FILETIME *ended, FILETIME *kernel,
                     FILETIME *user)
{
    *created = *ended = (FILETIME){9, 9};
    *user = ((FILETIME *)whose)[0];
    *kernel = ((FILETIME *)whose)[1];
    return whose == process_times;
}

BOOL GetThreadTimes(HANDLE whose, FILETIME *created, FILETIME *ended, FILETIME *kernel,
                    FILETIME *user)
{
    return !GetProcessTimes(whose, created, ended, kernel, user);
}

BOOL GetSystemTimeAdjustment(DWORD *adjustment, DWORD *increment, BOOL *disabled)
{
    *adjustment = 1;
    *increment = 156250;
    *disabled = FALSE;
    return 1;
}

int main(void)
{
    tap_equal(opal_system_clock_ns(), 2592000 * OPAL_NS_PER_S,
              "7,776,000,000,000 counts at 3 MHz are 2,592,000 s");
    tap_equal(opal_system_clock_step_ns(), 334, "and the step is 334 ns");

    wtime_usage usage = {};
    wtime_granularity step = {};
    opal_process_cpu_read(&usage);
    tap_equal(usage.user_ns, OPAL_NS_PER_S, "10,000,000 FILETIME units are 1 s");
    tap_equal(usage.system_ns, INT64_C(100) << 32, "the high word counts");
    opal_thread_cpu_read(&usage);
    tap_check(usage.user_ns == 300 && usage.system_ns == 400, "a thread has times of its own");
    opal_thread_cpu_granularity(&step);
    tap_equal(step.cpu_ns, 15625000, "the granularity is the clock interrupt's");
    return tap_done();
}
