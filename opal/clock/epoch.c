#include "opal/clock/epoch.h"

#include <string.h>

#include "opal/base/arithmetic.h"

struct rate_range {
    double low_ns_per_tick;
    double high_ns_per_tick;
};

/* Both clocks round down, hence the extra nanosecond and tick. */
static struct rate_range rate_between(const struct opal_sample *from, const struct opal_sample *to)
{
    const double ticks = (double)(to->ticks - from->ticks);
    return (struct rate_range){(double)(to->earliest_ns - from->latest_ns - 1) / (ticks + 1),
                               (double)(to->latest_ns - from->earliest_ns + 1) / (ticks - 1)};
}

static bool continues(const struct opal_calibration *calibration, const struct opal_sample *sample)
{
    const struct opal_sample *last = &calibration->last;
    if (calibration->samples == 0 || (int64_t)(sample->ticks - last->ticks) < 2 ||
        sample->earliest_ns <= last->latest_ns) {
        return false;
    }
    if (calibration->samples == 1) {
        return true;
    }
    const struct rate_range before = rate_between(&calibration->first, last);
    const struct rate_range since = rate_between(last, sample);
    return since.low_ns_per_tick <= before.high_ns_per_tick &&
           before.low_ns_per_tick <= since.high_ns_per_tick;
}

static uint64_t second_bits(int64_t ns)
{
    const double seconds = opal_seconds_from_ns(ns);
    uint64_t bits = 0;
    memcpy(&bits, &seconds, sizeof bits);
    return bits;
}

/* A time shortly before the exponent of its double changes. */
static int64_t exponent_end_ns(int64_t ns)
{
    const uint64_t mantissa = (UINT64_C(1) << 52) - 1;
    const uint64_t bits = (second_bits(ns) | mantissa) - 2;
    double seconds = 0;
    memcpy(&seconds, &bits, sizeof seconds);
    return (int64_t)(seconds * 1e9) - 1;
}

/* The shift is the largest at which no product overflows. */
static struct opal_line line_through(uint64_t start, uint64_t end, uint32_t length_ticks)
{
    const uint64_t rise = end - start;
    const uint64_t shift = (uint64_t)__builtin_clzll(rise | 1);
    return (struct opal_line){start, (rise << shift) / length_ticks, shift};
}

static bool plan_epoch(const struct opal_sample *sample, struct rate_range rate, int64_t length_ns,
                       struct opal_epoch *epoch)
{
    /* Room for a tick that has just begun, and for rounding in the lines. */
    const int64_t margin_ns = (int64_t)rate.high_ns_per_tick + 2;
    const int64_t start_ns = sample->latest_ns + margin_ns;
    length_ns = OPAL_MIN(length_ns, exponent_end_ns(start_ns) - start_ns - 1);
    const double ticks = OPAL_MIN((double)length_ns / rate.high_ns_per_tick, OPAL_EPOCH_MAX_TICKS);
    if (ticks < 1) {
        return false;
    }
    const uint32_t length_ticks = (uint32_t)ticks;
    const int64_t end_ns = start_ns + (int64_t)(length_ticks * rate.high_ns_per_tick) + 1;
    const double rate_error_ns = length_ticks * (rate.high_ns_per_tick - rate.low_ns_per_tick);
    *epoch = (struct opal_epoch){
        .start_ticks = sample->ticks,
        .length_ticks = length_ticks,
        .ns = line_through((uint64_t)start_ns, (uint64_t)end_ns, length_ticks),
        .second_bits = line_through(second_bits(start_ns), second_bits(end_ns), length_ticks),
        .end_ns = end_ns,
        .error_ns = start_ns - sample->earliest_ns + (int64_t)rate_error_ns + margin_ns,
    };
    return true;
}

bool opal_calibration_add(struct opal_calibration *calibration, const struct opal_sample *sample,
                          struct opal_epoch *epoch)
{
    const int64_t width_ns = sample->latest_ns - sample->earliest_ns;
    if (width_ns < 0 || width_ns > OPAL_SAMPLE_MAX_WIDTH_NS) {
        return false;
    }
    if (!continues(calibration, sample)) {
        *calibration = (struct opal_calibration){1, *sample, *sample};
        return false;
    }
    const int64_t before_ns = calibration->last.latest_ns - calibration->first.latest_ns;
    const int64_t since_ns = sample->latest_ns - calibration->last.latest_ns;
    calibration->last = *sample;
    if (calibration->samples == 1) {
        calibration->samples = 2;
        return false;
    }
    /* The epoch's length. A quarter of the calibration's span keeps the error from the rate below
     * that of the sample. The limit of twice the shorter span bounds the harm from a jump that is
     * too small for continues() to detect. */
    const int64_t trusted_ns =
        OPAL_MIN((before_ns + since_ns) / 4, 2 * OPAL_MIN(before_ns, since_ns));
    return plan_epoch(sample, rate_between(&calibration->first, sample),
                      OPAL_MIN(trusted_ns, OPAL_EPOCH_MAX_NS), epoch);
}
