/* For CPUs whose counter wtime does not read: the system clock stands in. */
#ifndef OPAL_CLOCK_COUNTER_NONE_H
#define OPAL_CLOCK_COUNTER_NONE_H

#include "opal/clock/reading.h"
#include "opal/clock/system.h"

#define OPAL_COUNTER_NAME "none"

OPAL_INLINE struct opal_reading opal_counter_ordered(void)
{
    const uint64_t ticks = (uint64_t)opal_system_clock_ns();
    return (struct opal_reading){ticks, (uint32_t)ticks};
}

OPAL_INLINE struct opal_reading opal_counter_relaxed(void)
{
    return opal_counter_ordered();
}

#endif
