#include "mpi/job/gather.h"

#include <string.h>

#include "mpi/job/messages.h"

enum {
    TAG = 3,
    PIECE_SIZE = 1 << 16,
};

static struct {
    MPI_Comm comm;
    int parent;
    size_t used;
    char piece[PIECE_SIZE];
} upward;

/* A synchronous send, so that pieces do not pile up in the parent's MPI. An empty one ends the
 * texts of this rank and all those below it. */
static void send_piece(void)
{
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Issend(upward.piece, (int)upward.used, MPI_BYTE, upward.parent, TAG, upward.comm,
                &request);
    sync_wait_idly(&request, MPI_STATUS_IGNORE);
    upward.used = 0;
}

static void pass_upward(const char *bytes, size_t size)
{
    if (upward.used + size > sizeof upward.piece) {
        send_piece();
    }
    memcpy(upward.piece + upward.used, bytes, size);
    upward.used += size;
}

static void pass_on_child(int child, MPI_Comm comm, opal_writer_sink sink)
{
    static char piece[PIECE_SIZE];
    for (int size = 1; size > 0;) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Status status;
        if (PMPI_Irecv(piece, sizeof piece, MPI_BYTE, child, TAG, comm, &request) != MPI_SUCCESS ||
            sync_wait_idly(&request, &status) != WTIME_SUCCESS) {
            return;
        }
        PMPI_Get_count(&status, MPI_BYTE, &size);
        sink(piece, (size_t)size);
    }
}

/* In a binomial tree, a rank's parent is its number without the lowest bit that is set. */
void job_gather_text(const struct job_place *place, void (*write)(struct opal_writer *out),
                     opal_writer_sink sink)
{
    static struct opal_writer out;
    const bool is_joined = place->comm != MPI_COMM_NULL;
    const int rank = is_joined ? place->rank : 0;
    upward.comm = place->comm;
    upward.parent = rank & (rank - 1);
    out = (struct opal_writer){.sink = rank == 0 ? sink : pass_upward};
    write(&out);
    opal_writer_flush(&out);
    for (int64_t step = 1; is_joined && !(rank & step) && rank + step < place->size; step *= 2) {
        pass_on_child((int)(rank + step), place->comm, out.sink);
    }
    if (rank != 0 && upward.used > 0) {
        send_piece();
    }
    if (rank != 0) {
        send_piece();
    }
}
