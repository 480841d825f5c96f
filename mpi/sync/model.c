#include "mpi/sync/model.h"

#include <math.h>
#include <string.h>

#include "mpi/wtime_mpi.h"
#include "opal/base/arithmetic.h"

#define MAX_DRIFT WTIME_SYNC_MAX_DRIFT
static constexpr double MAX_WANDER_PER_NS = WTIME_SYNC_MAX_WANDER_PER_S * 1e-9;

static int64_t round_down(double ns)
{
    return (int64_t)floor(ns);
}

static int64_t round_up(double ns)
{
    return (int64_t)ceil(ns);
}

static int64_t drift_over(int64_t ns)
{
    return round_up(MAX_DRIFT * fabs((double)ns));
}

static struct sync_knot clamped(struct sync_knot knot)
{
    knot.offset_ns = OPAL_MAX(knot.low_ns, OPAL_MIN(knot.offset_ns, knot.high_ns));
    return knot;
}

/* Delays only ever add, so the quickest trip each way is the least disturbed. The estimate is
 * halfway between those two, in value and in time, which drift does not bias. The bounds are what
 * all rounds allow at that time. */
static struct sync_knot intersect(const struct sync_round *rounds, int count, int64_t step_ns)
{
    const struct sync_round *out = rounds;
    const struct sync_round *back = rounds;
    for (const struct sync_round *round = rounds; round < rounds + count; round++) {
        out = round->remote_ns - round->sent_ns < out->remote_ns - out->sent_ns ? round : out;
        back = round->received_ns - round->remote_ns < back->received_ns - back->remote_ns ? round
                                                                                           : back;
    }
    const int64_t local_ns = out->sent_ns + (back->received_ns - out->sent_ns) / 2;
    const int64_t remote_ns = out->remote_ns + (back->remote_ns - out->remote_ns) / 2;
    struct sync_knot knot = {local_ns, INT64_MIN, remote_ns - local_ns, INT64_MAX, false};
    for (const struct sync_round *round = rounds; round < rounds + count; round++) {
        const int64_t low_ns = round->remote_ns - round->received_ns - step_ns -
                               drift_over(round->received_ns - local_ns);
        const int64_t high_ns =
            round->remote_ns - round->sent_ns + step_ns + drift_over(round->sent_ns - local_ns);
        knot.low_ns = OPAL_MAX(knot.low_ns, low_ns);
        knot.high_ns = OPAL_MIN(knot.high_ns, high_ns);
    }
    return clamped(knot);
}

struct sync_knot sync_burst_offset(const struct sync_round *rounds, int count, int64_t step_ns)
{
    const struct sync_knot knot = intersect(rounds, count, step_ns);
    /* Rounds that rule each other out: a clock jumped during the burst. */
    return knot.low_ns <= knot.high_ns ? knot : intersect(&rounds[count - 1], 1, step_ns);
}

struct sync_knot sync_compose(struct sync_knot to_parent, const struct sync_model *parent)
{
    const struct sync_knot above = sync_model_at(parent, to_parent.local_ns + to_parent.offset_ns);
    /* The parent's time was known only to within the interval. */
    const int64_t blur_ns = drift_over(to_parent.high_ns - to_parent.low_ns);
    to_parent.low_ns += above.low_ns - blur_ns;
    to_parent.offset_ns += above.offset_ns;
    to_parent.high_ns += above.high_ns + blur_ns;
    return to_parent;
}

/* Each earlier knot bounds the mean rate since then, and the present rate differs from that mean by
 * at most the wander. The estimate comes from the knot with the tightest bounds: old enough to
 * average out the noise, recent enough to follow the wander. False if no rate fits all the
 * knots. */
static bool fit_rate(struct sync_model *model)
{
    const struct sync_knot *last = sync_model_last(model);
    const double most = model->is_reference ? 0 : MAX_DRIFT;
    double narrowest = 2 * most;
    model->rate = 0;
    model->rate_low = -most;
    model->rate_high = most;
    for (const struct sync_knot *next = last; next > model->knots && !next->follows_break; next--) {
        const struct sync_knot *knot = next - 1;
        const double span_ns = (double)(last->local_ns - knot->local_ns);
        const double wander = MAX_WANDER_PER_NS * span_ns / 2;
        const double low = (double)(last->low_ns - knot->high_ns) / span_ns - wander;
        const double high = (double)(last->high_ns - knot->low_ns) / span_ns + wander;
        model->rate_low = fmax(model->rate_low, low);
        model->rate_high = fmin(model->rate_high, high);
        if (high - low < narrowest) {
            narrowest = high - low;
            model->rate = (double)(last->offset_ns - knot->offset_ns) / span_ns;
        }
    }
    model->rate = fmax(model->rate_low, fmin(model->rate, model->rate_high));
    return model->rate_low <= model->rate_high;
}

/* Drops the knot whose neighbours are closest for its age, so the past thins out gradually. */
static void make_room(struct sync_model *model, int64_t now_ns)
{
    struct sync_knot *knots = model->knots;
    int64_t victim = 1;
    double least = INFINITY;
    for (int64_t i = 1; i + 1 < model->count; i++) {
        const double gap_ns = (double)(knots[i + 1].local_ns - knots[i - 1].local_ns);
        const double loss = gap_ns / (double)(now_ns - knots[i].local_ns);
        if (loss < least && !knots[i].follows_break && !knots[i + 1].follows_break) {
            least = loss;
            victim = i;
        }
    }
    knots[victim + 1].follows_break |= knots[victim].follows_break;
    model->count--;
    memmove(&knots[victim], &knots[victim + 1], (size_t)(model->count - victim) * sizeof *knots);
}

/* On a busy host, a burst's interval can be far wider than the one that the model predicts. Both
 * hold, so such a knot keeps the model's estimate, and gets the intersection of the intervals. */
static struct sync_knot tempered(struct sync_knot knot, struct sync_knot expected)
{
    if (knot.high_ns - knot.low_ns <= 4 * (expected.high_ns - expected.low_ns)) {
        return knot;
    }
    return clamped((struct sync_knot){knot.local_ns, OPAL_MAX(knot.low_ns, expected.low_ns),
                                      expected.offset_ns, OPAL_MIN(knot.high_ns, expected.high_ns),
                                      false});
}

void sync_model_add(struct sync_model *model, struct sync_knot knot)
{
    knot.follows_break = false;
    while (model->count > 0 && knot.local_ns <= sync_model_last(model)->local_ns) {
        model->count--; /* a coarse clock has not moved */
    }
    if (model->count > 0) {
        const struct sync_knot expected = sync_model_at(model, knot.local_ns);
        knot.follows_break = knot.low_ns > expected.high_ns || knot.high_ns < expected.low_ns;
        knot = knot.follows_break ? knot : tempered(knot, expected);
    }
    if (model->count == SYNC_MOST_KNOTS) {
        make_room(model, knot.local_ns);
    }
    model->knots[model->count++] = knot;
    if (!fit_rate(model)) {
        sync_model_shift(model, 0);
    }
}

void sync_model_shift(struct sync_model *model, int64_t ns)
{
    struct sync_knot *last = &model->knots[model->count - 1];
    last->low_ns += ns;
    last->offset_ns += ns;
    last->high_ns += ns;
    last->follows_break = true;
    fit_rate(model);
}

static struct sync_knot extrapolate(const struct sync_model *model, int64_t local_ns)
{
    const bool is_future = local_ns >= sync_model_last(model)->local_ns;
    struct sync_knot knot = is_future ? *sync_model_last(model) : model->knots[0];
    const double span_ns = (double)(local_ns - knot.local_ns);
    knot.local_ns = local_ns;
    if (model->is_reference) {
        return knot;
    }
    double low_ns = -MAX_DRIFT * fabs(span_ns);
    double high_ns = -low_ns;
    if (is_future) {
        const double wander_ns = MAX_WANDER_PER_NS * span_ns * span_ns / 2;
        low_ns = fmax(low_ns, model->rate_low * span_ns - wander_ns);
        high_ns = fmin(high_ns, model->rate_high * span_ns + wander_ns);
    }
    knot.low_ns += round_down(low_ns);
    knot.offset_ns += llround(model->rate * span_ns);
    knot.high_ns += round_up(high_ns);
    return clamped(knot);
}

static struct sync_knot interpolate(const struct sync_model *model, const struct sync_knot *before,
                                    int64_t local_ns)
{
    const struct sync_knot *after = before + 1;
    const double since_ns = (double)(local_ns - before->local_ns);
    const double until_ns = (double)(after->local_ns - local_ns);
    const double share = since_ns / (since_ns + until_ns);
    if (after->follows_break) {
        const int64_t drift_ns = drift_over(after->local_ns - before->local_ns);
        return (struct sync_knot){local_ns, OPAL_MIN(before->low_ns, after->low_ns) - drift_ns,
                                  (share < 0.5 ? before : after)->offset_ns,
                                  OPAL_MAX(before->high_ns, after->high_ns) + drift_ns, true};
    }
    /* How far a wandering offset can bow away from the straight line. */
    const double bow_ns = model->is_reference ? 0
                                              : fmin(MAX_WANDER_PER_NS * since_ns * until_ns / 2,
                                                     2 * MAX_DRIFT * fmin(since_ns, until_ns));
    return (struct sync_knot){
        local_ns,
        before->low_ns + round_down(share * (double)(after->low_ns - before->low_ns) - bow_ns),
        before->offset_ns + llround(share * (double)(after->offset_ns - before->offset_ns)),
        before->high_ns + round_up(share * (double)(after->high_ns - before->high_ns) + bow_ns),
        false};
}

struct sync_knot sync_model_at(const struct sync_model *model, int64_t local_ns)
{
    const struct sync_knot *before = sync_model_last(model);
    if (local_ns >= before->local_ns || local_ns < model->knots[0].local_ns) {
        return extrapolate(model, local_ns);
    }
    while (before->local_ns > local_ns) {
        before--;
    }
    return interpolate(model, before, local_ns);
}

struct sync_summary sync_summarise(const struct sync_model *model)
{
    return (struct sync_summary){.is_reference = model->is_reference,
                                 .rate = model->rate,
                                 .rate_low = model->rate_low,
                                 .rate_high = model->rate_high,
                                 .last = *sync_model_last(model)};
}

void sync_model_from_summary(struct sync_model *model, const struct sync_summary *summary)
{
    model->is_reference = summary->is_reference;
    model->count = 1;
    model->rate = summary->rate;
    model->rate_low = summary->rate_low;
    model->rate_high = summary->rate_high;
    model->knots[0] = summary->last;
}

void sync_model_suggest_rate(struct sync_model *model, double rate)
{
    model->rate = fmax(model->rate_low, fmin(rate, model->rate_high));
}
