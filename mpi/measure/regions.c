/* Regions reduced across ranks, up a binomial tree: no rank holds more than two summaries. */

#include "mpi/job/fortran.h"
#include "mpi/sync/public.h"
#include "mpi/sync/tree.h"
#include "mpi/wtime_mpi.h"
#include "opal/process/runtime.h"
#include "opal/region/summary.h"

/* Followed by the name and its null. */
struct packed_region {
    struct opal_region_figures figures;
    int64_t depth;
};

static void pack(void *stream, int depth, const char *name,
                 const struct opal_region_figures *figures)
{
    const struct packed_region packed = {*figures, depth};
    fwrite(&packed, sizeof packed, 1, stream);
    fwrite(name, strlen(name) + 1, 1, stream);
}

static void unpack(void *summary, [[maybe_unused]] int rank, const char *bytes, size_t size)
{
    ((struct opal_region_summary *)summary)->failed |= bytes == nullptr;
    for (size_t done = 0; bytes != nullptr && done < size;) {
        struct packed_region packed;
        memcpy(&packed, bytes + done, sizeof packed);
        const char *name = bytes + done + sizeof packed;
        opal_region_summary_add(summary, (int)packed.depth, name, &packed.figures);
        done += sizeof packed + strlen(name) + 1;
    }
}

static void write_summary(void *summary, FILE *stream)
{
    opal_region_summary_walk(summary, pack, stream);
}

static int reduce_and_write(MPI_Comm comm, struct opal_region_summary *summary, FILE *stream,
                            wtime_format format)
{
    int rank = 0;
    int size = 0;
    PMPI_Comm_rank(comm, &rank);
    PMPI_Comm_size(comm, &size);
    int64_t totals[] = {
        opal_region_walk(wtime_runtime()->regions, opal_region_summary_add, summary), 0};
    opal_region_summary_assign(summary, rank);

    const struct sync_branch branch = sync_binomial_branch(rank, size);
    for (int i = branch.count - 1; i >= 0; i--) {
        SYNC_PASS(sync_take_text(branch.children[i], comm, unpack, summary));
    }
    if (rank > 0) {
        SYNC_PASS(sync_give_text(branch.parent, comm, write_summary, summary));
    }
    totals[1] = summary->failed;
    SYNC_PASS(sync_allreduce(totals, 2, MPI_INT64_T, MPI_SUM, comm, true));
    summary->failed = totals[1] > 0;
    int status = rank == 0 ? opal_region_summary_write(summary, opal_region_rank_columns, totals[0],
                                                       stream, format)
                           : 0;
    SYNC_PASS(sync_broadcast(&status, sizeof status, comm, true));
    return status;
}

static int report(MPI_Comm comm, FILE *stream, wtime_format format)
{
    struct opal_region_summary summary = {};
    MPI_Comm own = MPI_COMM_NULL;
    SYNC_PASS(sync_check_comm(comm));
    SYNC_PASS(sync_private_comm(comm, &own));
    const int status = reduce_and_write(own, &summary, stream, format);
    opal_region_summary_free(&summary);
    PMPI_Comm_free(&own);
    return status;
}

int wtime_region_report_ranks(MPI_Comm comm, FILE *stream, wtime_format format)
{
    if (format != WTIME_TABLE && format != WTIME_CSV) {
        return WTIME_ERR_ARGUMENT;
    }
    SYNC_RETURN_PUBLICLY(report(comm, stream, format));
}

/* wtime.f90 declares it. */
OPAL_EXPORT void wtime_region_report_ranks_fortran(int comm, int format, int *status);

void wtime_region_report_ranks_fortran(int comm, int format, int *status)
{
    int initialized = 0;
    PMPI_Initialized(&initialized);
    *status =
        initialized && sync_mpi_is_running()
            ? wtime_region_report_ranks(JOB_FROM_FORTRAN(Comm, comm), nullptr, (wtime_format)format)
            : WTIME_ERR_MPI_STATE;
}
