/* The fast clock reads the CPU's counter during an epoch (epoch.h), and the system clock between
 * epochs. A renewal opens the next epoch.
 *
 * Nobody ever waits. The epoch's fields change only while its length is zero, and a reader that
 * sees zero asks the system; so a signal handler or a forked child that finds a renewal half done
 * simply reads the system clock. */
#ifndef OPAL_CLOCK_FAST_H
#define OPAL_CLOCK_FAST_H

#include <string.h>

#include "opal/base/compiler.h"
#include "opal/base/relaxed.h"
#include "opal/clock/counter.h"
#include "opal/clock/epoch.h"

#define OPAL_ORIGIN_UNSET INT64_MIN

enum opal_counter_verdict {
    OPAL_COUNTER_TRUSTED,
    OPAL_COUNTER_SWITCHED_OFF,
    OPAL_COUNTER_BAD_SETTING,
    OPAL_COUNTER_SOURCE_UNKNOWN,
    OPAL_COUNTER_NOT_THE_SOURCE,
    OPAL_COUNTER_CANNOT_CALIBRATE,
};

struct opal_shared_line {
    _Atomic uint64_t base;
    _Atomic uint64_t multiplier;
    _Atomic uint64_t shift;
};

struct opal_clock {
    /* One cache line for reads inside an epoch. */
    alignas(64) _Atomic uint64_t state; /* the epoch's number << 32 | its length in ticks */
    _Atomic uint64_t start_ticks;
    struct opal_shared_line ns;
    struct opal_shared_line second_bits;

    /* Another cache line for reads outside an epoch. */
    _Atomic int64_t origin_ns;
    _Atomic int64_t end_ns[2]; /* by the parity of the epoch's number */
    _Atomic int64_t next_renewal_ns;
    _Atomic int64_t misses_since_ns;
    _Atomic uint32_t misses;
    _Atomic bool renewing;
    /* If not null, the clock of another copy of the library, which serves all reads. */
    struct opal_clock *_Atomic leader;

    _Atomic int64_t error_ns;
    _Atomic uint32_t failed_renewals;

    /* Owned by whoever set renewing. */
    int64_t next_source_check_ns;
    struct opal_calibration calibration;
};

#define OPAL_CLOCK_INITIALIZER {.origin_ns = OPAL_ORIGIN_UNSET}

/* This thread's latest read, as the clock's state plus the ticks into the epoch. It only grows, and
 * so catches a counter that steps back without leaving the epoch. */
extern OPAL_HIDDEN OPAL_THREAD_LOCAL _Atomic uint64_t opal_clock_position;

enum opal_read {
    OPAL_READ_RELAXED,
    OPAL_READ_ORDERED,
    /* Ordered, and a failure proves that the epoch is over. OPAL_READ_ORDERED is quicker, but can
     * also fail because a signal handler read the clock in the middle of it. */
    OPAL_READ_CONCLUSIVE,
};

OPAL_INLINE bool opal_clock_try(const struct opal_clock *clock, uint64_t state,
                                const struct opal_shared_line *line, enum opal_read kind,
                                uint64_t *value)
{
    uint64_t position = kind == OPAL_READ_CONCLUSIVE ? OPAL_LOAD(opal_clock_position) : 0;
    const struct opal_reading now =
        kind == OPAL_READ_RELAXED ? opal_counter_relaxed() : opal_counter_ordered();
    /* These loads overlap with the counter read. They are acquire loads so that the second load of
     * the state, below, cannot move ahead of them. */
    position = kind == OPAL_READ_ORDERED ? OPAL_LOAD(opal_clock_position) : position;
    const uint64_t start = atomic_load_explicit(&clock->start_ticks, memory_order_acquire);
    const uint64_t multiplier = atomic_load_explicit(&line->multiplier, memory_order_acquire);
    const uint64_t shift = atomic_load_explicit(&line->shift, memory_order_acquire);
    const uint64_t base = atomic_load_explicit(&line->base, memory_order_acquire);
    const uint64_t ticks = (uint32_t)(now.low - (uint32_t)start);
    if (OPAL_UNLIKELY(OPAL_LOAD(clock->state) != state) ||
        OPAL_UNLIKELY(now.ticks - start >= (uint32_t)state) ||
        OPAL_UNLIKELY(state + ticks < position)) {
        return false;
    }
    if (kind != OPAL_READ_RELAXED) {
        OPAL_STORE(opal_clock_position, state + ticks);
    }
    *value = base + (ticks * multiplier >> shift);
    return true;
}

OPAL_INLINE bool opal_clock_interpolate(const struct opal_clock *clock,
                                        const struct opal_shared_line *line, enum opal_read kind,
                                        uint64_t *value)
{
    const uint64_t state = atomic_load_explicit(&clock->state, memory_order_acquire);
    return OPAL_LIKELY((uint32_t)state != 0) && opal_clock_try(clock, state, line, kind, value);
}

uint64_t opal_clock_ns_slowly(struct opal_clock *clock);
double opal_clock_seconds_slowly(struct opal_clock *clock);

OPAL_INLINE uint64_t opal_clock_ns(struct opal_clock *clock)
{
    uint64_t ns = 0;
    return opal_clock_interpolate(clock, &clock->ns, OPAL_READ_ORDERED, &ns)
               ? ns
               : opal_clock_ns_slowly(clock);
}

OPAL_INLINE uint64_t opal_clock_ns_relaxed(struct opal_clock *clock)
{
    uint64_t ns = 0;
    return opal_clock_interpolate(clock, &clock->ns, OPAL_READ_RELAXED, &ns)
               ? ns
               : opal_clock_ns_slowly(clock);
}

OPAL_INLINE double opal_double_from_bits(uint64_t bits)
{
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

OPAL_INLINE double opal_clock_seconds(struct opal_clock *clock)
{
    uint64_t bits = 0;
    if (opal_clock_interpolate(clock, &clock->second_bits, OPAL_READ_ORDERED, &bits)) {
        return opal_double_from_bits(bits);
    }
    return opal_clock_seconds_slowly(clock);
}

/* Sets the origin, unless it is set already, and returns it. */
int64_t opal_clock_start(struct opal_clock *clock);

/* From now on, every read of the clock is answered by the leader. */
void opal_clock_follow(struct opal_clock *clock, struct opal_clock *leader);

/* In a child, whose parent may have been renewing the epoch in another thread. */
void opal_clock_after_fork(struct opal_clock *clock);

enum opal_counter_verdict opal_clock_verdict(struct opal_clock *clock);

/* What a value of WTIME_CLOCK asks for. */
enum opal_counter_verdict opal_clock_setting(const char *value);

/* The narrowest of a few samples, on the system clock less the origin. */
struct opal_sample opal_clock_sample(int64_t origin_ns);

#endif
