#include "mpi/bench/clocks.h"

#include <stdlib.h>
#include <time.h>

#include "mpi/bench/job.h"
#include "mpi/job/library.h"
#include "mpi/job/messages.h"
#include "mpi/wtime_mpi.h"
#include "opal/base/arithmetic.h"
#include "tools/command/command.h"
#include "tools/command/info.h"
#include "tools/host/origin.h"

struct clock_report {
    char host[MPI_MAX_PROCESSOR_NAME];
    wtime_sync_info info;
    double error_s;
};

static void add_hosts(struct info *info, const struct clock_report *reports, int ranks)
{
    for (int rank = 0; rank < ranks; rank++) {
        const struct clock_report *report = &reports[rank];
        if (report->info.clock_leader == rank) {
            *LIST_ADD(info->hosts) = (struct info_host){.name = memory_copy_text(report->host),
                                                        .first_rank = rank,
                                                        .offset_s = report->info.offset_s,
                                                        .drift_ppm = report->info.drift * 1e6,
                                                        .error_s = report->error_s};
        }
    }
}

static int report_clock(struct clock_report *report)
{
    const struct timespec baseline = {0, 500 * OPAL_NS_PER_MS};
    wtime_sync *sync = nullptr;
    int length = 0;
    MPI_Get_processor_name(report->host, &length);
    SYNC_PASS(wtime_sync_create(MPI_COMM_WORLD, &sync));
    wtime_sync_query(sync, &report->info);
    if (report->info.clocks > 1) {
        nanosleep(&baseline, nullptr);
    }
    const int status = wtime_sync_update(sync);
    wtime_sync_query(sync, &report->info);
    report->error_s = wtime_sync_error(sync);
    wtime_sync_free(&sync);
    return status;
}

static int describe_job(enum opal_format format)
{
    struct clock_report own = {};
    const int status = report_clock(&own);
    if (status != WTIME_SUCCESS) {
        return command_fail("cannot synchronise the clocks: %s", wtime_strerror(status));
    }
    struct clock_report *all = job_gather(&own, sizeof own, MPI_COMM_WORLD);
    if (all == nullptr) {
        return COMMAND_OK;
    }
    struct result result;
    int ranks = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    host_begin_result(&result, RESULT_INFO, job_mpi_library(), command_line);
    add_hosts(&result.info, all, ranks);
    free(all);
    return info_finish(&result, format);
}

int clocks_run(int argc, char **argv)
{
    enum opal_format format = OPAL_FORMAT_TABLE;
    job_begin();
    int status = job_check_launcher();
    status = status == COMMAND_OK ? info_parse(argc, argv, &format) : status;
    return job_end(status == COMMAND_CONTINUE ? describe_job(format) : status);
}
