/* What every counter_*.h returns from a read of its counter. */
#ifndef OPAL_CLOCK_READING_H
#define OPAL_CLOCK_READING_H

#include "opal/base/compiler.h"

struct opal_reading {
    uint64_t ticks;
    uint32_t low; /* the low half of `ticks`, which x86 delivers two instructions sooner */
};

#endif
