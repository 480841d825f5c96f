/* The public functions of the global clock. */
#include "mpi/sync/public.h"

#include <math.h>
#include <stdlib.h>

#include "mpi/sync/sync.h"
#include "opal/base/arithmetic.h"

/* Checks only that MPI has not been finalised. A program with sessions need not call MPI_Init, so
 * sync_check_comm checks for that. */
bool sync_mpi_is_running(void)
{
    int finalized = 0;
    PMPI_Finalized(&finalized);
    return !finalized;
}

int sync_check_comm(MPI_Comm comm)
{
    int initialized = 0;
    int is_inter = 0;
    PMPI_Initialized(&initialized);
    if (comm == MPI_COMM_NULL) {
        return WTIME_ERR_NULL_COMM;
    }
    /* Without MPI_Init, any other communicator comes from a session. */
    if (!initialized && (comm == MPI_COMM_WORLD || comm == MPI_COMM_SELF)) {
        return WTIME_ERR_MPI_STATE;
    }
    SYNC_TRY(PMPI_Comm_test_inter(comm, &is_inter));
    return is_inter ? WTIME_ERR_INTERCOMM : WTIME_SUCCESS;
}

static int create(MPI_Comm comm, wtime_sync **result)
{
    MPI_Comm own = MPI_COMM_NULL;
    SYNC_PASS(sync_check_comm(comm));
    SYNC_PASS(sync_private_comm(comm, &own));
    wtime_sync *sync = malloc(sizeof *sync);
    int status = sync == nullptr ? WTIME_ERR_MEMORY : WTIME_SUCCESS;
    if (sync_allreduce(&status, 1, MPI_INT, MPI_MAX, own, true) != WTIME_SUCCESS) {
        status = WTIME_ERR_MPI;
    }
    if (status == WTIME_SUCCESS) {
        status = sync_attach(sync, own, SYNC_USUAL_ROUNDS);
    }
    if (status != WTIME_SUCCESS) {
        PMPI_Comm_free(&own);
        free(sync);
        return status;
    }
    *result = sync;
    return WTIME_SUCCESS;
}

int wtime_sync_create(MPI_Comm comm, wtime_sync **sync)
{
    if (sync == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    *sync = nullptr;
    SYNC_RETURN_PUBLICLY(create(comm, sync));
}

int wtime_sync_update(wtime_sync *sync)
{
    if (sync == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    SYNC_RETURN_PUBLICLY(sync_refresh(sync, SYNC_MOST_ROUNDS));
}

int wtime_sync_free(wtime_sync **sync)
{
    if (sync == nullptr || *sync == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    MPI_Comm own = (*sync)->comm;
    free(*sync);
    *sync = nullptr;
    SYNC_RETURN_PUBLICLY(PMPI_Comm_free(&own) == MPI_SUCCESS ? WTIME_SUCCESS : WTIME_ERR_MPI);
}

OPAL_HOT double wtime_sync_now(const wtime_sync *sync)
{
    return sync_lines_now(&sync->lines);
}

static double distance_to_bounds_s(double shown_s, struct sync_time time)
{
    return fmax(shown_s - opal_seconds_from_ns(time.earliest_ns),
                opal_seconds_from_ns(time.latest_ns) - shown_s);
}

double wtime_sync_error(const wtime_sync *sync)
{
    const int64_t now_ns = (int64_t)wtime_ns();
    const double shown_s =
        sync_line_at(sync_lines_current(&sync->lines), opal_seconds_from_ns(now_ns));
    return distance_to_bounds_s(shown_s, sync_convert(sync, now_ns));
}

double wtime_sync_convert(const wtime_sync *sync, double local_s, double *error_s)
{
    const struct sync_time time = sync_convert(sync, llround(local_s * 1e9));
    const double global_s = opal_seconds_from_ns(time.likely_ns);
    if (error_s != nullptr) {
        *error_s = distance_to_bounds_s(global_s, time);
    }
    return global_s;
}

int wtime_sync_query(const wtime_sync *sync, wtime_sync_info *info)
{
    if (sync == nullptr || info == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    const struct sync_knot now = sync_model_at(&sync->model, (int64_t)wtime_ns() + sync->origin_ns);
    *info = (wtime_sync_info){
        .clocks = sync->tree.clocks,
        .clock_leader = sync->tree.leader,
        .crowded = sync->tree.crowded,
        .recoveries = sync->recoveries,
        .offset_s = (double)(-now.offset_ns - sync->reference_origin_ns) * 1e-9,
        .drift = 1 / (1 + sync->model.rate) - 1,
    };
    return WTIME_SUCCESS;
}
