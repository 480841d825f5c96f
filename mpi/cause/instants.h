/* The instants at which all ranks are looked at. They are a fixed function of the global time, so
 * the ranks agree on them without a message.
 *
 * At each level, time is cut into equal periods with one instant in each, at a place that a hash
 * picks, so that no program can keep step with them. The next level has periods twice as long, and
 * keeps one of each two instants. */
#ifndef MPI_CAUSE_INSTANTS_H
#define MPI_CAUSE_INSTANTS_H

#include <stdint.h>

#include "opal/base/hash.h"

enum {
    CAUSE_FIRST_PERIOD_BITS = 16, /* of nanoseconds */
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

/* From the start of the run. */
static inline int64_t cause_instant_ns(int level, uint64_t index)
{
    const uint64_t first = cause_instant_below(level, index, 0);
    return (int64_t)(first << CAUSE_FIRST_PERIOD_BITS |
                     cause_instant_hash(0, first) >> (64 - CAUSE_FIRST_PERIOD_BITS));
}

#endif
