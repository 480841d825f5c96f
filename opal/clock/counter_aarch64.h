#ifndef OPAL_CLOCK_COUNTER_AARCH64_H
#define OPAL_CLOCK_COUNTER_AARCH64_H

#include "opal/clock/reading.h"

#define OPAL_COUNTER_NAME "arch_sys_counter"

OPAL_INLINE struct opal_reading opal_counter_relaxed(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return (struct opal_reading){ticks, (uint32_t)ticks};
}

/* Without the isb the counter may be read speculatively, ahead of earlier instructions. */
OPAL_INLINE struct opal_reading opal_counter_ordered(void)
{
    uint64_t ticks;
    __asm__ volatile("isb\n\tmrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
    return (struct opal_reading){ticks, (uint32_t)ticks};
}

#endif
