#include "mpi/bench/team.h"

#include "mpi/bench/job.h"
#include "tools/command/command.h"

/* The ranks that are left out sleep, to keep off the cores and the network. */
int bench_with_team(struct bench_team team,
                    int (*work)(const struct bench_team *team, void *context), void *context)
{
    MPI_Request request = MPI_REQUEST_NULL;
    int status = COMMAND_OK;
    MPI_Comm_rank(MPI_COMM_WORLD, &team.rank);
    PMPI_Comm_split(MPI_COMM_WORLD, team.rank < team.ranks ? 0 : MPI_UNDEFINED, 0, &team.comm);
    if (team.comm != MPI_COMM_NULL) {
        status = job_synchronise(team.comm, &team.sync);
        if (status == COMMAND_OK) {
            status = work(&team, context);
            wtime_sync_free(&team.sync);
        }
        PMPI_Comm_free(&team.comm);
    }
    PMPI_Ibcast(&status, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
    job_sleep_until_done(&request);
    return status;
}
