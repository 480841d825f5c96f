/* Real time spent, for tests that check a lower bound. */
#ifndef TEST_SUPPORT_WORK_H
#define TEST_SUPPORT_WORK_H

#include <stdint.h>
#include <time.h>

static inline int64_t work_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline void work_spin_ns(int64_t ns)
{
    const int64_t end_ns = work_clock_ns(CLOCK_MONOTONIC) + ns;
    while (work_clock_ns(CLOCK_MONOTONIC) < end_ns) {
    }
}

/* Until the thread has had this much of a CPU, however busy the machine is. */
static inline void work_burn_ns(int64_t ns)
{
    const int64_t end_ns = work_clock_ns(CLOCK_THREAD_CPUTIME_ID) + ns;
    while (work_clock_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns) {
        for (volatile int i = 0; i < 20000; i = i + 1) {
        }
    }
}

static inline void work_sleep_ns(int64_t ns)
{
    struct timespec rest = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    while (nanosleep(&rest, &rest) != 0) {
    }
}

#endif
