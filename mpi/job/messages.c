#include "mpi/job/messages.h"

#include <limits.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

enum {
    TAG = 1
};

int sync_wait(MPI_Request *request)
{
    for (;;) {
        int done = 0;
        SYNC_TRY(PMPI_Test(request, &done, MPI_STATUS_IGNORE));
        if (done) {
            return WTIME_SUCCESS;
        }
        sched_yield();
    }
}

int sync_wait_idly(MPI_Request *request, MPI_Status *status)
{
    return sync_wait_doing(request, status, nullptr, nullptr);
}

int sync_wait_doing(MPI_Request *request, MPI_Status *status, void (*chore)(void *context),
                    void *context)
{
    const struct timespec nap = {.tv_nsec = 100000};
    for (const double end_s = wtime_now() + 0.002;;) {
        int done = 0;
        SYNC_TRY(PMPI_Test(request, &done, status));
        if (done) {
            return WTIME_SUCCESS;
        }
        if (chore != nullptr) {
            chore(context);
        }
        if (wtime_now() < end_s) {
            sched_yield();
        } else {
            nanosleep(&nap, nullptr);
        }
    }
}

/* MPICH 4.0 crashes on a nonblocking collective in a session of one rank. */
static bool has_others(MPI_Comm comm)
{
    int size = 0;
    return PMPI_Comm_size(comm, &size) == MPI_SUCCESS && size > 1;
}

/* Makes the blocking call, or its nonblocking twin and a wait. */
#define EITHER(yields, blocking, nonblocking)                                                      \
    MPI_Request request = MPI_REQUEST_NULL;                                                        \
    SYNC_TRY((yields) ? (nonblocking) : (blocking));                                               \
    return (yields) ? sync_wait(&request) : WTIME_SUCCESS

int sync_allreduce(void *values, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                   bool yields)
{
    yields = yields && has_others(comm);
    EITHER(yields, PMPI_Allreduce(MPI_IN_PLACE, values, count, type, op, comm),
           PMPI_Iallreduce(MPI_IN_PLACE, values, count, type, op, comm, &request));
}

int sync_broadcast(void *bytes, int size, MPI_Comm comm, bool yields)
{
    yields = yields && has_others(comm);
    EITHER(yields, PMPI_Bcast(bytes, size, MPI_BYTE, 0, comm),
           PMPI_Ibcast(bytes, size, MPI_BYTE, 0, comm, &request));
}

int sync_send(const void *bytes, int size, int rank, MPI_Comm comm, bool yields)
{
    EITHER(yields, PMPI_Send(bytes, size, MPI_BYTE, rank, TAG, comm),
           PMPI_Isend(bytes, size, MPI_BYTE, rank, TAG, comm, &request));
}

int sync_receive(void *bytes, int size, int rank, MPI_Comm comm, bool yields)
{
    EITHER(yields, PMPI_Recv(bytes, size, MPI_BYTE, rank, TAG, comm, MPI_STATUS_IGNORE),
           PMPI_Irecv(bytes, size, MPI_BYTE, rank, TAG, comm, &request));
}

/* Returns the size, or -1. */
static int make_text(sync_text_writer write, void *context, char **bytes)
{
    size_t size = 0;
    FILE *stream = open_memstream(bytes, &size);
    if (stream == nullptr) {
        return -1;
    }
    write(context, stream);
    const bool failed = ferror(stream);
    return fclose(stream) != 0 || failed || size >= INT_MAX ? -1 : (int)size;
}

static int offer_text(const char *bytes, int size, int rank, MPI_Comm comm)
{
    int has_room = false;
    SYNC_PASS(sync_send(&size, sizeof size, rank, comm, true));
    SYNC_PASS(sync_receive(&has_room, sizeof has_room, rank, comm, true));
    return has_room ? sync_send(bytes, size, rank, comm, true) : WTIME_SUCCESS;
}

int sync_give_text(int rank, MPI_Comm comm, sync_text_writer write, void *context)
{
    char *bytes = nullptr;
    const int size = make_text(write, context, &bytes);
    const int status = offer_text(bytes, size, rank, comm);
    free(bytes);
    return status;
}

int sync_take_text(int rank, MPI_Comm comm, sync_text_reader read, void *context)
{
    int size = 0;
    SYNC_PASS(sync_receive(&size, sizeof size, rank, comm, true));
    char *bytes = size >= 0 ? calloc((size_t)size + 1, 1) : nullptr;
    const int has_room = bytes != nullptr;
    int status = sync_send(&has_room, sizeof has_room, rank, comm, true);
    if (status == WTIME_SUCCESS && has_room) {
        status = sync_receive(bytes, size, rank, comm, true);
    }
    read(context, rank, status == WTIME_SUCCESS ? bytes : nullptr, (size_t)size);
    free(bytes);
    return status;
}

/* A split, because a dup would run the program's attribute copy callbacks. */
int sync_private_comm(MPI_Comm comm, MPI_Comm *copy)
{
    SYNC_TRY(PMPI_Comm_split(comm, 0, 0, copy));
    SYNC_TRY(PMPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN));
    return WTIME_SUCCESS;
}
