#include "mpi/bench/job.h"

#include <stdio.h>
#include <time.h>

#include "mpi/job/launcher.h"
#include "mpi/job/library.h"
#include "mpi/job/messages.h"
#include "tools/base/memory.h"
#include "tools/command/command.h"

int job_begin(void)
{
    int rank = 0;
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    command_is_silent = rank != 0;
    return rank;
}

int job_check_launcher(void)
{
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size > 1 || launcher_size() <= 1) {
        return COMMAND_OK;
    }
    command_is_silent = launcher_rank() != 0;
    command_let_rank_0_speak();
    return command_fail("the launcher started %d ranks, but each is alone: %s %s", launcher_size(),
                        launcher_remedy(), job_mpi_library());
}

/* No rank exits before rank 0 has written its output, since a launcher kills the job at the first
 * failure. */
int job_end(int status)
{
    fflush(stdout);
    sync_allreduce(&status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, true);
    MPI_Finalize();
    return status;
}

int job_synchronise(MPI_Comm comm, wtime_sync **sync)
{
    const int status = wtime_sync_create(comm, sync);
    return status == WTIME_SUCCESS
               ? COMMAND_OK
               : command_fail("cannot synchronise the clocks: %s", wtime_strerror(status));
}

void job_sleep_until_done(MPI_Request *request)
{
    /* Some MPIs look at the network only once in several calls. */
    enum {
        LOOKS_BETWEEN_NAPS = 8
    };
    const struct timespec nap = {.tv_nsec = 1000000};
    for (int done = 0, looks = 1;
         PMPI_Test(request, &done, MPI_STATUS_IGNORE) == MPI_SUCCESS && !done; looks++) {
        if (looks % LOOKS_BETWEEN_NAPS == 0) {
            nanosleep(&nap, nullptr);
        }
    }
}

void *job_gather(const void *own, size_t size, MPI_Comm comm)
{
    int rank = 0;
    int ranks = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &ranks);
    void *all = rank == 0 ? memory_allocate((size_t)ranks, size) : nullptr;
    PMPI_Igather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, 0, comm, &request);
    sync_wait(&request);
    return all;
}
