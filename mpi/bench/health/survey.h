/* The job's hosts, and one look at them: a round of measurements of all hosts and their links.
 * Every function is collective on MPI_COMM_WORLD, and `health` is filled on rank 0 alone. */
#ifndef MPI_BENCH_HEALTH_SURVEY_H
#define MPI_BENCH_HEALTH_SURVEY_H

#include "mpi/bench/health/rounds.h"
#include "mpi/job/facts.h"
#include "mpi/wtime_mpi.h"
#include "tools/result/health.h"

struct survey {
    int rank;
    wtime_sync *sync;
    double start_s;
    MPI_Comm host;
    MPI_Comm leaders; /* each host's first rank; null on the others */
    int host_index;
    int hosts;
    int turn; /* among the hosts that share this one's kernel */
    int turns;
    char *buffer;
    size_t buffer_size;
    /* On leaders: */
    struct job_text *names;
    int *machines;
    health_pair_list pairs; /* in the order of health's links */
};

/* Returns a command status. After a failure there is nothing to end. */
int survey_begin(struct survey *survey, int64_t most_rounds, struct health *health);
void survey_end(struct survey *survey);

/* How long the ends of a link wait for each other. */
static constexpr double SURVEY_SILENCE_S = 30.0;

/* Sets a deadline on rank 0 for all ranks to meet, after work of busy_s. It is later than a link's
 * deadline, because the ends of a dead link can give a more exact message. */
void survey_expect_everyone(const struct survey *survey, double busy_s);

/* Replaces the figures in `health`. Rank 0's pairs say which links are suspect. */
void survey_look(struct survey *survey, double noise_s, struct health *health);

#endif
