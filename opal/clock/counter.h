/* The CPU's counter. The build picks one counter_*.h, which supplies:
 *
 *   OPAL_COUNTER_NAME          the name that Linux gives it as a clock source
 *   opal_counter_ordered       a read made after all earlier instructions
 *   opal_counter_relaxed       a read made whenever the CPU gets to it */
#ifndef OPAL_CLOCK_COUNTER_H
#define OPAL_CLOCK_COUNTER_H

#include "config.h"

/* Tests bring a counter of their own. */
#ifdef OPAL_INJECTED_COUNTER
#include OPAL_INJECTED_COUNTER
#else
#include OPAL_COUNTER_HEADER
#endif

#endif
