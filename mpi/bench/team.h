/* Runs work on a team, which here means the first N ranks of the job. */
#ifndef MPI_BENCH_TEAM_H
#define MPI_BENCH_TEAM_H

#include "mpi/bench/trial.h"

/* Collective on MPI_COMM_WORLD. The caller sets the team's settings, pool and ranks. This fills in
 * the rest, and calls `work` on the team's ranks. All ranks return rank 0's command status. */
int bench_with_team(struct bench_team team,
                    int (*work)(const struct bench_team *team, void *context), void *context);

#endif
