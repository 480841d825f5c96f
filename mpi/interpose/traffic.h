/* Hooks of calls.table: the bytes of a call that has succeeded.
 *
 * Each byte counts once, on the rank that supplies it. Where MPI_IN_PLACE or being the root can
 * make some arguments meaningless, only the others are read. So an all-to-all counts the bytes that
 * it receives, which give the same total over all ranks. */
#ifndef MPI_INTERPOSE_TRAFFIC_H
#define MPI_INTERPOSE_TRAFFIC_H

#include "mpi/interpose/comm.h"

/* Asks MPI for the size, and caches it in the memo if the type is a common predefined one. */
int64_t traffic_type_size(struct event_memo *memo, MPI_Datatype type);

OPAL_INLINE int64_t traffic_bytes_of(const struct event *event, int64_t count, MPI_Datatype type)
{
    struct event_memo *memo = event->memo;
    if (OPAL_LIKELY(memo != nullptr && memo->type == type && memo->type_size > 0)) {
        return count * memo->type_size;
    }
    return count > 0 ? count * traffic_type_size(memo, type) : 0;
}

OPAL_INLINE void traffic_data(struct event *event, int64_t count, MPI_Datatype type)
{
    event->bytes = traffic_bytes_of(event, count, type);
}

OPAL_INLINE void traffic_to(struct event *event, int64_t count, MPI_Datatype type, int target)
{
    if (target != MPI_PROC_NULL) {
        traffic_data(event, count, type);
    }
}

OPAL_INLINE void traffic_bcast(struct event *event, int64_t count, MPI_Datatype type, int root,
                               MPI_Comm handle)
{
    const struct comm *comm = comm_of(event, handle);
    if (root == (comm->is_inter ? MPI_ROOT : comm->rank)) {
        traffic_data(event, count, type);
    }
}

void traffic_send_parts(struct event *event, int parts, int64_t count, MPI_Datatype type, int to);

void traffic_gather(struct event *event, int64_t sent, MPI_Datatype sent_type, int64_t received,
                    MPI_Datatype received_type, int root, MPI_Comm comm);
void traffic_gatherv(struct event *event, int64_t sent, MPI_Datatype sent_type,
                     struct argument_array received, MPI_Datatype received_type, int root,
                     MPI_Comm comm);
void traffic_scatter(struct event *event, int64_t count, MPI_Datatype type, int root,
                     MPI_Comm comm);
void traffic_scatterv(struct event *event, struct argument_array counts, MPI_Datatype type,
                      int root, MPI_Comm comm);
void traffic_allgather(struct event *event, int64_t sent, MPI_Datatype sent_type, int64_t received,
                       MPI_Datatype received_type, MPI_Comm comm);
void traffic_allgatherv(struct event *event, int64_t sent, MPI_Datatype sent_type,
                        struct argument_array received, MPI_Datatype received_type, MPI_Comm comm);
void traffic_alltoall(struct event *event, int64_t count, MPI_Datatype type, MPI_Comm comm);
void traffic_alltoallv(struct event *event, struct argument_array counts, MPI_Datatype type,
                       MPI_Comm comm);
void traffic_alltoallw(struct event *event, struct argument_array counts,
                       struct argument_array types, MPI_Comm comm);
void traffic_reduce(struct event *event, int64_t count, MPI_Datatype type, int root);
void traffic_reduce_scatter(struct event *event, struct argument_array counts, MPI_Datatype type,
                            MPI_Comm comm);
void traffic_reduce_scatter_block(struct event *event, int64_t count, MPI_Datatype type,
                                  MPI_Comm comm);
void traffic_neighbor_alltoall(struct event *event, int64_t count, MPI_Datatype type,
                               MPI_Comm comm);
void traffic_neighbor_alltoallv(struct event *event, struct argument_array counts,
                                MPI_Datatype type, MPI_Comm comm);
void traffic_neighbor_alltoallw(struct event *event, struct argument_array counts,
                                struct argument_array types, MPI_Comm comm);

#endif
