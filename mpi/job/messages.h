/* wtime's own messages. Most MPIs spin while they wait, which starves the very rank that they wait
 * for when there are more ranks than cores. With `yields`, these give the core away instead. */
#ifndef MPI_JOB_MESSAGES_H
#define MPI_JOB_MESSAGES_H

#include <mpi.h>

#include "opal/wtime.h"

/* Return early on a failure of an MPI call, or of one of wtime's. */
#define SYNC_TRY(call) SYNC_PASS((call) == MPI_SUCCESS ? WTIME_SUCCESS : WTIME_ERR_MPI)
#define SYNC_PASS(call)                                                                            \
    do {                                                                                           \
        const int failure = (call);                                                                \
        if (failure != WTIME_SUCCESS) {                                                            \
            return failure;                                                                        \
        }                                                                                          \
    } while (0)

/* These return a wtime status code. All ranks of a collective must pass the same `yields`. */
int sync_wait(MPI_Request *request);
int sync_wait_idly(MPI_Request *request, MPI_Status *status); /* sleeps if it takes long */
int sync_wait_doing(MPI_Request *request, MPI_Status *status, void (*chore)(void *context),
                    void *context);
int sync_allreduce(void *values, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
                   bool yields);
int sync_broadcast(void *bytes, int size, MPI_Comm comm, bool yields); /* from rank 0 */
int sync_send(const void *bytes, int size, int rank, MPI_Comm comm, bool yields);
int sync_receive(void *bytes, int size, int rank, MPI_Comm comm, bool yields);

/* sync_give_text sends whatever write() puts in its stream, below 2 GiB, and sync_take_text passes
 * it to read(). The bytes are sent only when the receiver asks, so a rank that takes from many
 * holds one text at a time. read() gets a null pointer if memory ran out on either side; otherwise
 * the bytes are NUL-terminated. */
typedef void (*sync_text_writer)(void *context, FILE *stream);
typedef void (*sync_text_reader)(void *context, int rank, const char *bytes, size_t size);
int sync_give_text(int rank, MPI_Comm comm, sync_text_writer write, void *context);
int sync_take_text(int rank, MPI_Comm comm, sync_text_reader read, void *context);

/* Collective. Makes a new communicator of comm's ranks, with MPI_ERRORS_RETURN. */
int sync_private_comm(MPI_Comm comm, MPI_Comm *copy);

#endif
