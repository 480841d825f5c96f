/* The arithmetic that ties the counter to the system clock. No reads, no threads.
 *
 * An epoch is a short stretch of ticks, mapped to time by a line that is never behind the system
 * clock and is ahead of it by at most error_ns. Being never behind is what lets one thread read
 * the system clock while another opens an epoch, with neither seeing time run backwards. */
#ifndef OPAL_CLOCK_EPOCH_H
#define OPAL_CLOCK_EPOCH_H

#include <stdint.h>

enum {
    OPAL_EPOCH_MAX_NS = 1 << 28,
    OPAL_EPOCH_MAX_TICKS = INT32_MAX,
    OPAL_SAMPLE_MAX_WIDTH_NS = 400, /* a wider sample was interrupted */
    OPAL_SAMPLE_MIN_GAP_NS = 50000,
};

/* A counter read between two reads of the system clock. */
struct opal_sample {
    int64_t earliest_ns;
    uint64_t ticks;
    int64_t latest_ns;
};

/* value = base + (ticks into the epoch * multiplier >> shift) */
struct opal_line {
    uint64_t base;
    uint64_t multiplier;
    uint64_t shift;
};

struct opal_epoch {
    uint64_t start_ticks;
    uint32_t length_ticks;
    struct opal_line ns;
    /* Yields the bits of a double, which are linear in time while the exponent holds. That is
     * why an epoch ends at a power of two seconds. */
    struct opal_line second_bits;
    int64_t end_ns; /* no read of this epoch is later */
    int64_t error_ns;
};

/* The first and the last of a run of samples that agree on one rate. Starts zeroed. */
struct opal_calibration {
    int samples; /* stops counting at 2 */
    struct opal_sample first;
    struct opal_sample last;
};

/* Takes a sample in. True if it yields an epoch, which takes three samples that agree: two cannot
 * show that the counter jumped between them. */
bool opal_calibration_add(struct opal_calibration *calibration, const struct opal_sample *sample,
                          struct opal_epoch *epoch);

#endif
