#ifndef OPAL_CLOCK_COUNTER_X86_64_H
#define OPAL_CLOCK_COUNTER_X86_64_H

#include "opal/clock/reading.h"

#define OPAL_COUNTER_NAME "tsc"

OPAL_INLINE struct opal_reading opal_counter_relaxed(void)
{
    uint64_t low;
    uint64_t high;
    __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
    return (struct opal_reading){high << 32 | low, (uint32_t)low};
}

/* lfence waits for earlier instructions on Intel, and on AMD under any kernel with the Spectre
 * mitigations. Unlike rdtscp, every x86-64 CPU and hypervisor has it. */
OPAL_INLINE struct opal_reading opal_counter_ordered(void)
{
    uint64_t low;
    uint64_t high;
    __asm__ volatile("lfence\n\trdtsc" : "=a"(low), "=d"(high) : : "memory");
    return (struct opal_reading){high << 32 | low, (uint32_t)low};
}

#endif
