/* A model of the offset from the local clock to the global one, made from measurements called
 * knots. Plain arithmetic: no messages, no clock reads.
 *
 * Local times are readings of the system clock, so they carry no interpolation error. */
#ifndef MPI_SYNC_MODEL_H
#define MPI_SYNC_MODEL_H

#include <stdint.h>

enum {
    SYNC_MOST_KNOTS = 48,
    SYNC_USUAL_ROUNDS = 160,
    SYNC_MOST_ROUNDS = 512,
};

/* A knot: one measurement. At local_ns, the other clock minus the local one is certainly between
 * low_ns and high_ns, and most likely offset_ns. */
struct sync_knot {
    int64_t local_ns;
    int64_t low_ns;
    int64_t offset_ns;
    int64_t high_ns;
    int64_t follows_break; /* the clocks jumped at some time since the knot before */
};

struct sync_model {
    int64_t is_reference; /* rank 0's clock, which cannot drift from itself */
    int64_t count;
    double rate; /* of the offset, at the last knot */
    double rate_low;
    double rate_high;
    struct sync_knot knots[SYNC_MOST_KNOTS];
};

/* Enough of a model to extrapolate from its last knot. */
struct sync_summary {
    int64_t is_reference;
    double rate;
    double rate_low;
    double rate_high;
    struct sync_knot last;
};

/* A round: one ping-pong. The other clock read remote_ns at some time between the two local
 * readings. */
struct sync_round {
    int64_t sent_ns;
    int64_t remote_ns;
    int64_t received_ns;
};

/* The offset to the remote clock, from a burst (a quick series of rounds). step_ns is the coarser
 * of the two clocks' resolutions. */
struct sync_knot sync_burst_offset(const struct sync_round *rounds, int count, int64_t step_ns);

/* From the offset to a parent's clock and the parent's model, the offset to the global clock. */
struct sync_knot sync_compose(struct sync_knot to_parent, const struct sync_model *parent);

/* A knot that contradicts the model is marked follows_break, and the rate is estimated afresh from
 * there. */
void sync_model_add(struct sync_model *model, struct sync_knot knot);

/* The global clock has jumped ahead by this much at the last knot. */
void sync_model_shift(struct sync_model *model, int64_t ns);

/* Interpolates between knots, and extrapolates beyond them. */
struct sync_knot sync_model_at(const struct sync_model *model, int64_t local_ns);

struct sync_summary sync_summarise(const struct sync_model *model);
void sync_model_from_summary(struct sync_model *model, const struct sync_summary *summary);

/* Sets the rate from an outside estimate, clamped to the range that the knots allow. */
void sync_model_suggest_rate(struct sync_model *model, double rate);

static inline const struct sync_knot *sync_model_last(const struct sync_model *model)
{
    return &model->knots[model->count - 1];
}

#endif
