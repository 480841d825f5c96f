/* An instant is a time at which the state of every rank is sampled. Instants are a fixed function
 * of the global time, so the ranks agree on them without a message.
 *
 * The level sets how far apart they are. At each level, time is cut into equal periods with one
 * instant in each. A hash picks its place in the period, so that a periodic program is not always
 * sampled at the same point. The next level has periods twice as long, and keeps one of each two
 * instants. */
#ifndef MPI_CAUSE_INSTANTS_H
#define MPI_CAUSE_INSTANTS_H

#include <stdint.h>

#include "opal/base/hash.h"

enum {
    CAUSE_FIRST_PERIOD_BITS = 16, /* a period of level 0 is 2 to this power, in nanoseconds */
    CAUSE_MOST_INSTANTS = 8192,
    CAUSE_MOST_LEVELS = 32,
};

static inline int64_t cause_period_ns(int level)
{
    return INT64_C(1) << (CAUSE_FIRST_PERIOD_BITS + level);
}

static inline uint64_t cause_instant_hash(int level, uint64_t index)
{
    return opal_hash_mix(opal_hash_mix((uint64_t)level + 1, 0), index) *
           UINT64_C(0x9e3779b97f4a7c15);
}

/* The index that an instant of one level has at a level below it. */
static inline uint64_t cause_instant_below(int level, uint64_t index, int lower_level)
{
    for (; level > lower_level; level--) {
        index = 2 * index + (cause_instant_hash(level, index) >> 63);
    }
    return index;
}

/* The global time of an instant, counted from the start of the run. */
static inline int64_t cause_instant_ns(int level, uint64_t index)
{
    const uint64_t first = cause_instant_below(level, index, 0);
    return (int64_t)(first << CAUSE_FIRST_PERIOD_BITS |
                     cause_instant_hash(0, first) >> (64 - CAUSE_FIRST_PERIOD_BITS));
}

#endif
