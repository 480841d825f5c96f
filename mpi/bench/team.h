/* Work on the first so many ranks of the job. */
#ifndef MPI_BENCH_TEAM_H
#define MPI_BENCH_TEAM_H

#include "mpi/bench/trial.h"

/* Collective on MPI_COMM_WORLD. `team` has its settings, its pool and its number of ranks; `work`
 * gets it complete, on those ranks. All ranks return rank 0's command status. */
int bench_with_team(struct bench_team team,
                    int (*work)(const struct bench_team *team, void *context), void *context);

#endif
