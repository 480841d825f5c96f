#include "mpi/bench/job.h"

#include <stdlib.h>
#include <time.h>

#include "mpi/job/launcher.h"
#include "mpi/job/library.h"
#include "mpi/job/messages.h"
#include "mpi/wtime_mpi.h"
#include "opal/base/arithmetic.h"
#include "tools/command/command.h"

int job_begin(void)
{
    int rank = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    command_is_silent = rank != 0;
    return rank;
}

int job_check_launcher(int world_size)
{
    if (world_size > 1 || launcher_size() <= 1) {
        return COMMAND_OK;
    }
    /* Rank 0 of the launcher speaks, and the others wait to be stopped by its failure. */
    const struct timespec grace = {1, 0};
    command_is_silent = launcher_rank() != 0;
    if (command_is_silent) {
        nanosleep(&grace, NULL);
    }
    return command_fail("the launcher started %d ranks, but each is alone: use the mpirun of %s",
                        launcher_size(), sync_mpi_library());
}

/* Nobody leaves before rank 0 has had its say: a launcher kills the job at the first failure. */
int job_end(int status)
{
    fflush(stdout);
    sync_allreduce(&status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, true);
    MPI_Finalize();
    return status;
}

struct clock_report {
    char host[MPI_MAX_PROCESSOR_NAME];
    wtime_sync_info info;
    double error_s;
};

static void add_hosts(json_object *result, const struct clock_report *reports, int ranks)
{
    json_object *hosts = opal_json_add_array(result, "hosts");
    for (int rank = 0; rank < ranks; rank++) {
        const struct clock_report *report = &reports[rank];
        if (report->info.clock_leader == rank) {
            json_object *row = opal_json_add_row(hosts);
            opal_json_set_text(row, "name", report->host);
            opal_json_set_number(row, "first_rank", rank);
            json_object_object_add(row, "offset_s", json_object_new_double(report->info.offset_s));
            opal_json_set_number(row, "drift_ppm", report->info.drift * 1e6);
            opal_json_set_number(row, "error_s", report->error_s);
        }
    }
}

static int report_clock(struct clock_report *report)
{
    const struct timespec baseline = {0, 500 * OPAL_NS_PER_MS};
    wtime_sync *sync = NULL;
    int length = 0;
    MPI_Get_processor_name(report->host, &length);
    SYNC_PASS(wtime_sync_create(MPI_COMM_WORLD, &sync));
    wtime_sync_query(sync, &report->info);
    if (report->info.clocks > 1) {
        nanosleep(&baseline, NULL);
    }
    const int status = wtime_sync_update(sync);
    wtime_sync_query(sync, &report->info);
    report->error_s = wtime_sync_error(sync);
    wtime_sync_free(&sync);
    return status;
}

int job_describe_clocks(json_object *result)
{
    struct clock_report own = {0};
    const int status = report_clock(&own);
    if (status != WTIME_SUCCESS) {
        return command_fail("cannot synchronise the clocks: %s", wtime_strerror(status));
    }
    int ranks = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    struct clock_report *all = result != NULL ? command_allocate((size_t)ranks, sizeof own) : NULL;
    MPI_Gather(&own, sizeof own, MPI_BYTE, all, sizeof own, MPI_BYTE, 0, MPI_COMM_WORLD);
    if (result != NULL) {
        add_hosts(result, all, ranks);
    }
    free(all);
    return COMMAND_OK;
}
