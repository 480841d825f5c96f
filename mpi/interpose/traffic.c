#include "mpi/interpose/traffic.h"

#include "mpi/profile/waits.h"
#include "opal/base/arithmetic.h"

/* Asking for a type's envelope would do, but that fails on a type made with large counts. */
static bool is_common_predefined(MPI_Datatype type)
{
    const MPI_Datatype common[] = {MPI_DOUBLE,
                                   MPI_INT,
                                   MPI_BYTE,
                                   MPI_CHAR,
                                   MPI_FLOAT,
                                   MPI_LONG,
                                   MPI_LONG_LONG,
                                   MPI_UNSIGNED,
                                   MPI_UNSIGNED_LONG,
                                   MPI_INT64_T,
                                   MPI_UINT64_T,
                                   MPI_PACKED,
                                   MPI_DOUBLE_PRECISION,
                                   MPI_INTEGER,
                                   MPI_REAL,
                                   MPI_DOUBLE_COMPLEX};
    for (size_t i = 0; i < OPAL_COUNT_OF(common); i++) {
        if (type == common[i]) {
            return true;
        }
    }
    return false;
}

int64_t traffic_type_size(struct profile_site *site, MPI_Datatype type)
{
    MPI_Count size = 0;
    PMPI_Type_size_x(type, &size);
    if (site != NULL && site->type != type) {
        site->type = type;
        site->type_size = is_common_predefined(type) ? size : 0;
    }
    return size;
}

static int64_t count_at(traffic_array counts, int index)
{
    return counts.item_size == sizeof(int) ? ((const int *)counts.items)[index]
                                           : ((const MPI_Count *)counts.items)[index];
}

static int64_t sum_of(traffic_array counts, int length)
{
    int64_t sum = 0;
    for (int i = 0; i < length; i++) {
        sum += count_at(counts, i);
    }
    return sum;
}

static int64_t typed_bytes_at(const struct tool_call *call, traffic_array counts,
                              traffic_array types, int index)
{
    MPI_Datatype type = types.is_fortran ? PMPI_Type_f2c(((const MPI_Fint *)types.items)[index])
                                         : ((const MPI_Datatype *)types.items)[index];
    return traffic_bytes_of(call, count_at(counts, index), type);
}

static const struct profile_comm *comm_of(const struct tool_call *call, MPI_Comm comm)
{
    return profile_comm_of(call->site, comm);
}

static bool is_root(const struct profile_comm *comm, int root)
{
    return root == (comm->is_inter ? MPI_ROOT : comm->rank);
}

void traffic_access(struct tool_call *call, int64_t count, MPI_Datatype type, int target)
{
    if (target != MPI_PROC_NULL) {
        traffic_data(call, count, type);
    }
}

void traffic_send_parts(struct tool_call *call, int parts, int64_t count, MPI_Datatype type, int to,
                        MPI_Comm comm)
{
    traffic_send(call, parts * count, type, to, comm);
}

void traffic_bcast(struct tool_call *call, int64_t count, MPI_Datatype type, int root,
                   MPI_Comm comm)
{
    if (is_root(comm_of(call, comm), root)) {
        traffic_data(call, count, type);
    }
}

/* On an intercommunicator, the root's whole group passes a negative root and supplies nothing. */
void traffic_reduce(struct tool_call *call, int64_t count, MPI_Datatype type, int root)
{
    if (root >= 0) {
        traffic_data(call, count, type);
    }
}

void traffic_gather(struct tool_call *call, int64_t sent, MPI_Datatype sent_type, int64_t received,
                    MPI_Datatype received_type, int root, MPI_Comm comm)
{
    const bool receives = is_root(comm_of(call, comm), root);
    traffic_reduce(call, receives ? received : sent, receives ? received_type : sent_type, root);
}

void traffic_gatherv(struct tool_call *call, int64_t sent, MPI_Datatype sent_type,
                     traffic_array received, MPI_Datatype received_type, int root, MPI_Comm comm)
{
    const bool receives = root >= 0 && is_root(comm_of(call, comm), root);
    traffic_gather(call, sent, sent_type, receives ? count_at(received, root) : 0, received_type,
                   root, comm);
}

void traffic_scatter(struct tool_call *call, int64_t count, MPI_Datatype type, int root,
                     MPI_Comm comm)
{
    if (is_root(comm_of(call, comm), root)) {
        traffic_alltoall(call, count, type, comm);
    }
}

void traffic_scatterv(struct tool_call *call, traffic_array counts, MPI_Datatype type, int root,
                      MPI_Comm comm)
{
    if (is_root(comm_of(call, comm), root)) {
        traffic_alltoallv(call, counts, type, comm);
    }
}

void traffic_allgather(struct tool_call *call, int64_t sent, MPI_Datatype sent_type,
                       int64_t received, MPI_Datatype received_type, MPI_Comm comm)
{
    const bool is_inter = comm_of(call, comm)->is_inter;
    traffic_data(call, is_inter ? sent : received, is_inter ? sent_type : received_type);
}

void traffic_allgatherv(struct tool_call *call, int64_t sent, MPI_Datatype sent_type,
                        traffic_array received, MPI_Datatype received_type, MPI_Comm comm)
{
    const struct profile_comm *state = comm_of(call, comm);
    traffic_allgather(call, sent, sent_type, state->is_inter ? 0 : count_at(received, state->rank),
                      received_type, comm);
}

void traffic_alltoall(struct tool_call *call, int64_t count, MPI_Datatype type, MPI_Comm comm)
{
    traffic_data(call, count * comm_of(call, comm)->peers, type);
}

void traffic_alltoallv(struct tool_call *call, traffic_array counts, MPI_Datatype type,
                       MPI_Comm comm)
{
    traffic_data(call, sum_of(counts, comm_of(call, comm)->peers), type);
}

void traffic_alltoallw(struct tool_call *call, traffic_array counts, traffic_array types,
                       MPI_Comm comm)
{
    const int peers = comm_of(call, comm)->peers;
    call->bytes = 0;
    for (int i = 0; i < peers; i++) {
        call->bytes += typed_bytes_at(call, counts, types, i);
    }
}

void traffic_reduce_scatter(struct tool_call *call, traffic_array counts, MPI_Datatype type,
                            MPI_Comm comm)
{
    traffic_data(call, sum_of(counts, comm_of(call, comm)->size), type);
}

void traffic_reduce_scatter_block(struct tool_call *call, int64_t count, MPI_Datatype type,
                                  MPI_Comm comm)
{
    traffic_data(call, count * comm_of(call, comm)->size, type);
}

struct neighbors {
    MPI_Comm comm;
    int topology;
    int count;
};

static struct neighbors neighbors_of(const struct tool_call *call, MPI_Comm comm)
{
    struct neighbors neighbors = {comm, MPI_UNDEFINED, 0};
    int ignored = 0;
    PMPI_Topo_test(comm, &neighbors.topology);
    if (neighbors.topology == MPI_CART) {
        PMPI_Cartdim_get(comm, &neighbors.count);
        neighbors.count *= 2;
    } else if (neighbors.topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(comm, comm_of(call, comm)->rank, &neighbors.count);
    } else if (neighbors.topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(comm, &ignored, &neighbors.count, &ignored);
    }
    return neighbors;
}

/* Past the edge of a grid there is nobody. */
static bool exists(const struct neighbors *neighbors, int index)
{
    int pair[] = {0, 0};
    if (neighbors->topology == MPI_CART) {
        PMPI_Cart_shift(neighbors->comm, index / 2, 1, &pair[0], &pair[1]);
    }
    return pair[index % 2] != MPI_PROC_NULL;
}

#define SUM_OVER_NEIGHBORS(bytes_to_i)                                                             \
    const struct neighbors neighbors = neighbors_of(call, comm);                                   \
    call->bytes = 0;                                                                               \
    for (int i = 0; i < neighbors.count; i++) {                                                    \
        call->bytes += exists(&neighbors, i) ? (bytes_to_i) : 0;                                   \
    }

void traffic_neighbor_alltoall(struct tool_call *call, int64_t count, MPI_Datatype type,
                               MPI_Comm comm)
{
    SUM_OVER_NEIGHBORS(traffic_bytes_of(call, count, type))
}

void traffic_neighbor_alltoallv(struct tool_call *call, traffic_array counts, MPI_Datatype type,
                                MPI_Comm comm)
{
    SUM_OVER_NEIGHBORS(traffic_bytes_of(call, count_at(counts, i), type))
}

void traffic_neighbor_alltoallw(struct tool_call *call, traffic_array counts, traffic_array types,
                                MPI_Comm comm)
{
    SUM_OVER_NEIGHBORS(typed_bytes_at(call, counts, types, i))
}

void traffic_new_comm(struct tool_call *call, traffic_array comm)
{
    (void)call;
    profile_waits_open(comm.is_fortran ? PMPI_Comm_f2c(*(const MPI_Fint *)comm.items)
                                       : *(const MPI_Comm *)comm.items);
}

void traffic_end_session(struct tool_call *call)
{
    (void)call;
    atomic_store(&profile.has_ended_session, true);
}
