/* Reads outside an epoch, and the renewal of epochs. */
#include "opal/clock/fast.h"

#include <stdlib.h>

#include "opal/base/arithmetic.h"
#include "opal/clock/source.h"
#include "opal/clock/system.h"

enum {
    /* Renewing costs as much as a dozen reads, so sparse reads stay on the system clock. */
    MISSES_BEFORE_RENEWAL = 16,
    READS_PER_SAMPLE = 5,
    FAILURES_BEFORE_PAUSE = 32,
    /* Asking the kernel for its clock source costs microseconds, and the kernel itself checks the
     * counter only twice a second. */
    SOURCE_CHECK_PERIOD_NS = 1000000000,
};

#define NEVER INT64_MAX
static constexpr uint64_t NEXT_EPOCH = UINT64_C(1) << 32;

OPAL_THREAD_LOCAL _Atomic uint64_t opal_clock_position;

static uint64_t closed(uint64_t state)
{
    return state & ~(NEXT_EPOCH - 1);
}

static size_t parity(uint64_t state)
{
    return (state / NEXT_EPOCH) % 2;
}

OPAL_COLD int64_t opal_clock_start(struct opal_clock *clock)
{
    int64_t origin_ns = atomic_load(&clock->origin_ns);
    if (origin_ns == OPAL_ORIGIN_UNSET) {
        if (opal_clock_setting(getenv("WTIME_CLOCK")) != OPAL_COUNTER_TRUSTED) {
            atomic_store(&clock->next_renewal_ns, NEVER);
        }
        atomic_compare_exchange_strong(&clock->origin_ns, &origin_ns, opal_system_clock_ns());
    }
    return atomic_load(&clock->origin_ns);
}

void opal_clock_follow(struct opal_clock *clock, struct opal_clock *leader)
{
    atomic_store(&clock->leader, leader);
    atomic_store(&clock->state, 0);
    atomic_store(&clock->origin_ns, OPAL_ORIGIN_UNSET);
    atomic_store(&opal_clock_position, 0);
}

void opal_clock_after_fork(struct opal_clock *clock)
{
    if (atomic_load(&clock->renewing)) {
        clock->calibration.samples = 0;
        atomic_store(&clock->renewing, false);
    }
}

static enum opal_counter_verdict kernel_verdict(void)
{
    char source[OPAL_SOURCE_NAME_SIZE];
    if (!opal_kernel_source(source)) {
        return OPAL_COUNTER_SOURCE_UNKNOWN;
    }
    return strcmp(source, OPAL_COUNTER_NAME) == 0 ? OPAL_COUNTER_TRUSTED
                                                  : OPAL_COUNTER_NOT_THE_SOURCE;
}

enum opal_counter_verdict opal_clock_verdict(struct opal_clock *clock)
{
    opal_clock_start(clock);
    if (OPAL_LOAD(clock->next_renewal_ns) == NEVER) {
        return opal_clock_setting(getenv("WTIME_CLOCK")) == OPAL_COUNTER_BAD_SETTING
                   ? OPAL_COUNTER_BAD_SETTING
                   : OPAL_COUNTER_SWITCHED_OFF;
    }
    const enum opal_counter_verdict verdict = kernel_verdict();
    const bool failing = OPAL_LOAD(clock->failed_renewals) >= FAILURES_BEFORE_PAUSE;
    return verdict == OPAL_COUNTER_TRUSTED && failing ? OPAL_COUNTER_CANNOT_CALIBRATE : verdict;
}

struct opal_sample opal_clock_sample(int64_t origin_ns)
{
    struct opal_sample best = {0, 0, INT64_MAX};
    int64_t before_ns = opal_system_clock_ns() - origin_ns;
    for (int i = 0; i < READS_PER_SAMPLE; i++) {
        const uint64_t ticks = opal_counter_ordered().ticks;
        const int64_t after_ns = opal_system_clock_ns() - origin_ns;
        if (after_ns - before_ns <= best.latest_ns - best.earliest_ns) {
            best = (struct opal_sample){before_ns, ticks, after_ns};
        }
        before_ns = after_ns;
    }
    return best;
}

static void store_line(struct opal_shared_line *shared, const struct opal_line *line)
{
    atomic_store_explicit(&shared->base, line->base, memory_order_release);
    atomic_store_explicit(&shared->multiplier, line->multiplier, memory_order_release);
    atomic_store_explicit(&shared->shift, line->shift, memory_order_release);
}

/* Release stores: a reader that sees any new field also sees that its own epoch has closed. */
static void publish(struct opal_clock *clock, uint64_t state, const struct opal_epoch *epoch)
{
    const uint64_t next = state + NEXT_EPOCH + epoch->length_ticks;
    store_line(&clock->ns, &epoch->ns);
    store_line(&clock->second_bits, &epoch->second_bits);
    atomic_store_explicit(&clock->start_ticks, epoch->start_ticks, memory_order_release);
    atomic_store_explicit(&clock->end_ns[parity(next)], epoch->end_ns, memory_order_release);
    OPAL_STORE(clock->error_ns, OPAL_MAX(OPAL_LOAD(clock->error_ns), epoch->error_ns));
    atomic_store_explicit(&clock->state, next, memory_order_release);
}

/* Returns the time before which another try is useless. */
static int64_t renew(struct opal_clock *clock, uint64_t state, int64_t now_ns)
{
    if (now_ns >= clock->next_source_check_ns) {
        if (kernel_verdict() != OPAL_COUNTER_TRUSTED) {
            clock->calibration.samples = 0;
            return now_ns + SOURCE_CHECK_PERIOD_NS;
        }
        clock->next_source_check_ns = now_ns + SOURCE_CHECK_PERIOD_NS;
    }
    const struct opal_sample sample = opal_clock_sample(OPAL_LOAD(clock->origin_ns));
    struct opal_epoch epoch;
    if (opal_calibration_add(&clock->calibration, &sample, &epoch)) {
        OPAL_STORE(clock->failed_renewals, 0);
        publish(clock, state, &epoch);
    } else {
        OPAL_ADD(clock->failed_renewals, 1);
    }
    const bool failing = OPAL_LOAD(clock->failed_renewals) >= FAILURES_BEFORE_PAUSE;
    return sample.latest_ns + (failing ? 100 * OPAL_SAMPLE_MIN_GAP_NS : OPAL_SAMPLE_MIN_GAP_NS);
}

static OPAL_COLD void try_to_renew(struct opal_clock *clock, uint64_t state, int64_t now_ns)
{
    if (atomic_exchange_explicit(&clock->renewing, true, memory_order_acquire)) {
        return;
    }
    if (atomic_load(&clock->state) == state && now_ns >= OPAL_LOAD(clock->next_renewal_ns)) {
        OPAL_STORE(clock->misses, 0);
        OPAL_STORE(clock->next_renewal_ns, renew(clock, state, now_ns));
    }
    atomic_store_explicit(&clock->renewing, false, memory_order_release);
}

/* Racing threads may lose a count, which only puts the renewal off by a read. */
OPAL_INLINE void count_miss(struct opal_clock *clock, uint64_t state, int64_t now_ns)
{
    uint32_t misses = OPAL_LOAD(clock->misses) + 1;
    if (misses == 1 || now_ns - OPAL_LOAD(clock->misses_since_ns) > OPAL_EPOCH_MAX_NS) {
        OPAL_STORE(clock->misses_since_ns, now_ns);
        misses = 1;
    }
    OPAL_STORE(clock->misses, misses);
    if (OPAL_UNLIKELY(misses >= MISSES_BEFORE_RENEWAL)) {
        try_to_renew(clock, state, now_ns);
    }
}

/* Reads the system clock, but returns no time before the end of the last epoch, which may have run
 * ahead of it. False if another epoch opened meanwhile. */
OPAL_INLINE bool read_system(struct opal_clock *clock, uint64_t state, uint64_t *ns)
{
    const int64_t now_ns = opal_system_clock_ns() - OPAL_LOAD(clock->origin_ns);
    const int64_t end_ns =
        atomic_load_explicit(&clock->end_ns[parity(state)], memory_order_acquire);
    if (OPAL_UNLIKELY(OPAL_LOAD(clock->state) != state)) {
        return false;
    }
    if (OPAL_UNLIKELY(now_ns < end_ns)) {
        *ns = (uint64_t)end_ns;
        return true;
    }
    if (now_ns >= OPAL_LOAD(clock->next_renewal_ns)) {
        count_miss(clock, state, now_ns);
    }
    *ns = (uint64_t)now_ns;
    return true;
}

/* Returns true if *value comes from the epoch's line: nanoseconds or, with in_seconds, a double's
 * bits. Returns false if it is nanoseconds from the system clock. */
static OPAL_COLD bool read_in_any_state(struct opal_clock *clock, bool in_seconds, uint64_t *value)
{
    struct opal_clock *leader = atomic_load(&clock->leader);
    clock = leader != nullptr ? leader : clock;
    const struct opal_shared_line *line = in_seconds ? &clock->second_bits : &clock->ns;
    opal_clock_start(clock);
    for (;;) {
        uint64_t state = atomic_load(&clock->state);
        if (state == closed(state)) {
            if (read_system(clock, state, value)) {
                return false;
            }
        } else if (opal_clock_try(clock, state, line, OPAL_READ_CONCLUSIVE, value)) {
            return true;
        } else {
            /* Closes the epoch for all threads, before this one is given a time past the epoch's
             * end. */
            atomic_compare_exchange_strong(&clock->state, &state, closed(state));
        }
    }
}

/* The usual case outside an epoch, kept short because it often runs from a cold cache. */
OPAL_INLINE bool read_between_epochs(struct opal_clock *clock, uint64_t *ns)
{
    const uint64_t state = atomic_load_explicit(&clock->state, memory_order_acquire);
    return OPAL_LIKELY(state == closed(state)) &&
           OPAL_LIKELY(atomic_load(&clock->origin_ns) != OPAL_ORIGIN_UNSET) &&
           OPAL_LIKELY(read_system(clock, state, ns));
}

OPAL_HOT uint64_t opal_clock_ns_slowly(struct opal_clock *clock)
{
    uint64_t ns = 0;
    if (read_between_epochs(clock, &ns)) {
        return ns;
    }
    uint64_t value = 0;
    read_in_any_state(clock, false, &value);
    return value;
}

OPAL_HOT double opal_clock_seconds_slowly(struct opal_clock *clock)
{
    uint64_t ns = 0;
    if (read_between_epochs(clock, &ns)) {
        return opal_seconds_from_ns((int64_t)ns);
    }
    uint64_t value = 0;
    return read_in_any_state(clock, true, &value) ? opal_double_from_bits(value)
                                                  : opal_seconds_from_ns((int64_t)value);
}
