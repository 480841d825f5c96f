/* Stands in for the CPU's counter in the build of faults.c. */
#ifndef TEST_OPAL_CLOCK_INJECTED_COUNTER_H
#define TEST_OPAL_CLOCK_INJECTED_COUNTER_H

#include "opal/clock/reading.h"

#define OPAL_COUNTER_NAME "injected"

struct opal_reading opal_counter_ordered(void);

static inline struct opal_reading opal_counter_relaxed(void)
{
    return opal_counter_ordered();
}

#endif
