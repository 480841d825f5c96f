#include "mpi/cause/moment.h"

#include "opal/base/arithmetic.h"

/* The error even between ranks that read the same clock: each process interpolates that clock for
 * itself, and the profiler's reads are unordered. */
static constexpr int64_t BLUR_NS = 200;
/* Stands for an error too large for an int32_t. It is longer than any call. */
static constexpr int64_t ENDLESS_NS = INT64_C(1) << 56;
/* How far an offset can bow away from a straight line over a span, divided by the span squared. It
 * follows from the limit on a clock's wander, 0.2 ppm a second. */
static constexpr double BOW_PER_NS = 0.2e-6 * 1e-9 / 8;

static struct cause_estimate offset_at(const struct cause_log *log, int64_t own_ns)
{
    const size_t index = cause_log_mark_after(log, own_ns);
    const struct cause_mark *before = &log->marks.items[index > 0 ? index - 1 : 0];
    const struct cause_mark *after = &log->marks.items[OPAL_MIN(index, log->marks.count - 1)];
    const double span_ns = (double)(after->at_ns - before->at_ns);
    const double share = span_ns > 0 ? (double)(own_ns - before->at_ns) / span_ns : 0;
    const int64_t error_ns = OPAL_MAX(before->error_ns, after->error_ns);
    return (struct cause_estimate){
        .ns = before->offset_ns + (int64_t)(share * (double)(after->offset_ns - before->offset_ns)),
        .error_ns = error_ns > 0
                        ? error_ns + (int64_t)(BOW_PER_NS * OPAL_MIN(span_ns * span_ns, 1e30))
                        : 0};
}

struct cause_moment cause_moment_of(const struct cause_log *log, int64_t own_ns)
{
    const struct cause_estimate offset = offset_at(log, own_ns);
    return (struct cause_moment){.host_ns = own_ns + log->host_shift_ns,
                                 .global_ns = own_ns + offset.ns,
                                 .error_ns = (int32_t)OPAL_MIN(offset.error_ns, INT32_MAX),
                                 .clock = log->clock};
}

static int64_t error_of(struct cause_moment moment)
{
    return moment.error_ns < INT32_MAX ? moment.error_ns : ENDLESS_NS;
}

struct cause_estimate cause_own_time_of(const struct cause_log *log, struct cause_moment moment)
{
    if (moment.clock == log->clock) {
        return (struct cause_estimate){.ns = moment.host_ns - log->host_shift_ns,
                                       .error_ns = BLUR_NS};
    }
    /* The offset changes slowly, so a rough own time is enough to look it up. */
    const size_t index =
        (size_t)OPAL_MAX(moment.global_ns, 0) / (size_t)cause_period_ns(log->level);
    const int64_t rough_ns =
        moment.global_ns - log->marks.items[OPAL_MIN(index, log->marks.count - 1)].offset_ns;
    const struct cause_estimate offset = offset_at(log, rough_ns);
    return (struct cause_estimate){.ns = moment.global_ns - offset.ns,
                                   .error_ns = error_of(moment) + offset.error_ns + BLUR_NS};
}

struct cause_estimate cause_moment_since(struct cause_moment a, struct cause_moment b)
{
    if (a.clock == b.clock) {
        return (struct cause_estimate){.ns = a.host_ns - b.host_ns, .error_ns = BLUR_NS};
    }
    return (struct cause_estimate){.ns = a.global_ns - b.global_ns,
                                   .error_ns = error_of(a) + error_of(b) + BLUR_NS};
}
