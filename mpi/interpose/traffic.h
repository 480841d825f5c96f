/* The second column of calls.table: the bytes of a call that has succeeded.
 *
 * Each byte counts once, on the rank that supplies it. Where MPI_IN_PLACE or being the root makes
 * some arguments meaningless, only the others are looked at: so an all-to-all counts what it
 * receives, which has the same sum. */
#ifndef MPI_INTERPOSE_TRAFFIC_H
#define MPI_INTERPOSE_TRAFFIC_H

#include "mpi/interpose/comm.h"
#include "mpi/profile/hooks.h"

typedef struct interpose_array traffic_array;

/* Asks MPI, and tells the site if the answer can be kept. */
int64_t traffic_type_size(struct profile_site *site, MPI_Datatype type);

static inline int64_t traffic_bytes_of(const struct tool_call *call, int64_t count,
                                       MPI_Datatype type)
{
    struct profile_site *site = call->site;
    if (OPAL_LIKELY(site != NULL && site->type == type && site->type_size > 0)) {
        return count * site->type_size;
    }
    return count > 0 ? count * traffic_type_size(site, type) : 0;
}

static inline void traffic_data(struct tool_call *call, int64_t count, MPI_Datatype type)
{
    call->bytes = traffic_bytes_of(call, count, type);
}

static inline void traffic_send(struct tool_call *call, int64_t count, MPI_Datatype type, int to,
                                MPI_Comm comm)
{
    if (to != MPI_PROC_NULL) {
        call->bytes = traffic_bytes_of(call, count, type);
        call->peer = profile_world_rank(profile_comm_of(call->site, comm), to);
    }
}

void traffic_access(struct tool_call *call, int64_t count, MPI_Datatype type, int target);
void traffic_send_parts(struct tool_call *call, int parts, int64_t count, MPI_Datatype type, int to,
                        MPI_Comm comm);

void traffic_bcast(struct tool_call *call, int64_t count, MPI_Datatype type, int root,
                   MPI_Comm comm);
void traffic_gather(struct tool_call *call, int64_t sent, MPI_Datatype sent_type, int64_t received,
                    MPI_Datatype received_type, int root, MPI_Comm comm);
void traffic_gatherv(struct tool_call *call, int64_t sent, MPI_Datatype sent_type,
                     traffic_array received, MPI_Datatype received_type, int root, MPI_Comm comm);
void traffic_scatter(struct tool_call *call, int64_t count, MPI_Datatype type, int root,
                     MPI_Comm comm);
void traffic_scatterv(struct tool_call *call, traffic_array counts, MPI_Datatype type, int root,
                      MPI_Comm comm);
void traffic_allgather(struct tool_call *call, int64_t sent, MPI_Datatype sent_type,
                       int64_t received, MPI_Datatype received_type, MPI_Comm comm);
void traffic_allgatherv(struct tool_call *call, int64_t sent, MPI_Datatype sent_type,
                        traffic_array received, MPI_Datatype received_type, MPI_Comm comm);
void traffic_alltoall(struct tool_call *call, int64_t count, MPI_Datatype type, MPI_Comm comm);
void traffic_alltoallv(struct tool_call *call, traffic_array counts, MPI_Datatype type,
                       MPI_Comm comm);
void traffic_alltoallw(struct tool_call *call, traffic_array counts, traffic_array types,
                       MPI_Comm comm);
void traffic_reduce(struct tool_call *call, int64_t count, MPI_Datatype type, int root);
void traffic_reduce_scatter(struct tool_call *call, traffic_array counts, MPI_Datatype type,
                            MPI_Comm comm);
void traffic_reduce_scatter_block(struct tool_call *call, int64_t count, MPI_Datatype type,
                                  MPI_Comm comm);
void traffic_neighbor_alltoall(struct tool_call *call, int64_t count, MPI_Datatype type,
                               MPI_Comm comm);
void traffic_neighbor_alltoallv(struct tool_call *call, traffic_array counts, MPI_Datatype type,
                                MPI_Comm comm);
void traffic_neighbor_alltoallw(struct tool_call *call, traffic_array counts, traffic_array types,
                                MPI_Comm comm);

/* A persistent request's bytes are kept at its creation, and count at each start. */
void traffic_keep(struct tool_call *call, traffic_array request);
void traffic_before_start(struct tool_call *call, int count, traffic_array requests);
void traffic_start(struct tool_call *call, int count, traffic_array requests);

/* These move nothing, but the profiler has to know. */
void traffic_new_comm(struct tool_call *call, traffic_array comm);
void traffic_end_session(struct tool_call *call);

#endif
