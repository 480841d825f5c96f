/* Rank 0's side of a measurement: the samples, and how many more to take. No messages, no clock.
 *
 * Samples that are taken back to back see the machine in the same state, so they agree far better
 * with each other than with later ones. They are therefore taken in separate groups, called passes,
 * and the confidence interval comes from the passes' medians alone. */
#ifndef MPI_MEASURE_PLAN_H
#define MPI_MEASURE_PLAN_H

#include "mpi/wtime_mpi.h"

enum {
    MEASURE_BATCH = 512, /* the most samples taken before the results are checked */
    /* Of nine medians, the second and the eighth bound a 96% confidence interval. */
    MEASURE_PASSES = 9,
    MEASURE_MOST_PASSES = 4 * MEASURE_PASSES,
};

/* What all ranks do next. */
struct measure_step {
    int calls; /* 0 ends the pass */
    int is_warmup;
    int keeps_missed; /* missed starts are so common that dropping them would leave nothing */
    int status;
    /* At the end of a pass: */
    int wants_another;
    double median_s; /* not a number if it had no samples */
};

struct measure_pace {
    /* If true, other work runs between the passes, so each warms up again, and there are just nine.
     * If false, the passes run back to back, and their number doubles until the precision is
     * reached. */
    bool takes_turns;
    double least_s; /* with takes_turns: the least time for all passes, even if precise sooner */
    /* With takes_turns: the most time for all passes. It is exceeded if aligned starts are so slow
     * that a pass would get too few samples. */
    double usual_s;
    bool may_skip; /* three passes may be left out if one call takes longer than a pass's budget */
    double tick_s; /* of the clock: no number of samples gives a finer median */
};

/* Starts zeroed but for the options, the pace and step.keeps_missed. */
struct measure_plan {
    wtime_measure_options options;
    struct measure_pace pace;
    struct measure_step step;
    int begun;  /* the passes so far, including those without samples */
    int passes; /* the passes that have a median */
    double medians_s[MEASURE_MOST_PASSES];
    double spent_s; /* in earlier passes */
    double call_s;
    double slack_s; /* of an aligned start: a measure of the network and the number of ranks */
    int64_t dropped;
    int64_t count;
    int64_t capacity;
    double *samples_s;
    double *skews_s;
    /* Of the pass in hand: */
    int64_t first_sample;
    int64_t warmups;
    double warmup_s;
    /* The sample count at which to check the precision next, since that takes a sort. */
    int64_t next_check;
};

/* Sets plan->step, with room for its samples. elapsed_s counts from the start of the pass. call_s
 * is what a call of its last step took, or 0 before the first. */
void measure_plan_step(struct measure_plan *plan, double elapsed_s, double call_s);

void measure_plan_add(struct measure_plan *plan, double sample_s, double skew_s);

/* The statistics so far; only between passes, or after a failure. Leaves samples_s sorted. */
wtime_measurement measure_plan_summary(struct measure_plan *plan);

void measure_plan_free(struct measure_plan *plan);

#endif
