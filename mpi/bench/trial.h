/* A trial is one operation, set up on a communicator. It has a point for each message size. The
 * points of all trials are measured in turns, one pass (mpi/measure/plan.h) at a time. */
#ifndef MPI_BENCH_TRIAL_H
#define MPI_BENCH_TRIAL_H

#include "mpi/bench/memory.h"
#include "mpi/measure/measure.h"

/* The ranks that take part, and what all their trials share. */
struct bench_team {
    const struct bench_settings *settings;
    struct bench_pool *pool;
    wtime_sync *sync;
    MPI_Comm comm;
    int rank;
    int ranks;
};

enum bench_phase {
    BENCH_POSTING,
    BENCH_WORKING,
    BENCH_WAITING,
    BENCH_PHASES,
};

struct bench_point {
    struct bench_trial *trial;
    int64_t bytes;
    struct measurement alone;
    /* For a nonblocking call, with work between its start and its wait: */
    struct measurement with_work;
    double work_s;
    double overlaps[MEASURE_PASSES];
    size_t overlap_count;
    double phases_s[BENCH_PHASES]; /* this rank's sums */
    int64_t phase_calls;
};

struct bench_trial {
    const struct bench_team *team;
    const struct bench_choice *choice;
    struct bench_call call;
    MPI_Comm group; /* null unless several run at once */
    bool is_set_up;
    bool is_aimed;
    uint64_t round;
    bool got_wrong_data; /* on this rank */
    LIST_OF(struct bench_point) points;
};

/* From now on, SIGINT and SIGTERM end the pass in hand, on all ranks together. */
void bench_catch_interrupts(void);

/* Collective. The trial must not be moved, and bench_trial_end must be called even after a failure.
 * `rows` is the number of points in all the trials that take turns. Returns a command status. */
int bench_trial_begin(struct bench_trial *trial, const struct bench_team *team,
                      const struct bench_choice *choice, const struct bench_series *sizes,
                      double rows);
void bench_trial_end(struct bench_trial *trial);

/* Collective. Returns a wtime code. */
int bench_take_pass(struct bench_point *point);

/* Collective, after a pass has failed. */
struct bench_failure {
    int wrong_rank; /* that received wrong data, or -1 */
    bool is_interrupt;
};
struct bench_failure bench_find_failure(const struct bench_trial *trial);

#endif
