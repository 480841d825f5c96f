#include "mpi/interpose/traffic.h"

#include "mpi/interpose/topology.h"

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

int64_t traffic_type_size(struct event_memo *memo, MPI_Datatype type)
{
    MPI_Count size = 0;
    PMPI_Type_size_x(type, &size);
    if (memo != nullptr && memo->type != type) {
        memo->type = type;
        memo->type_size = is_common_predefined(type) ? size : 0;
    }
    return size;
}

static int64_t sum_of(struct argument_array counts, int length)
{
    int64_t sum = 0;
    for (int i = 0; i < length; i++) {
        sum += argument_count_at(counts, i);
    }
    return sum;
}

static int64_t typed_bytes_at(const struct event *event, struct argument_array counts,
                              struct argument_array types, int index)
{
    MPI_Datatype type = ARGUMENT_HANDLE_AT(Type, MPI_Datatype, types, index);
    return traffic_bytes_of(event, argument_count_at(counts, index), type);
}

/* The cached struct comm can be out of date, if the program has replaced the communicator through
 * PMPI_ calls. So the facts that decide which arguments are safe to read are asked of MPI each
 * time. */
static int ask(int (*question)(MPI_Comm comm, int *answer), MPI_Comm comm)
{
    int answer = 0;
    question(comm, &answer);
    return answer;
}

static int peers_of(MPI_Comm comm)
{
    return ask(ask(PMPI_Comm_test_inter, comm) ? PMPI_Comm_remote_size : PMPI_Comm_size, comm);
}

static bool is_root(MPI_Comm comm, int root)
{
    return root == MPI_ROOT ||
           (root == ask(PMPI_Comm_rank, comm) && !ask(PMPI_Comm_test_inter, comm));
}

void traffic_send_parts(struct event *event, int parts, int64_t count, MPI_Datatype type, int to)
{
    traffic_to(event, parts * count, type, to);
}

/* On an intercommunicator, the root's whole group passes a negative root and supplies nothing. */
void traffic_reduce(struct event *event, int64_t count, MPI_Datatype type, int root)
{
    if (root >= 0) {
        traffic_data(event, count, type);
    }
}

void traffic_gather(struct event *event, int64_t sent, MPI_Datatype sent_type, int64_t received,
                    MPI_Datatype received_type, int root, MPI_Comm comm)
{
    const bool receives = is_root(comm, root);
    traffic_reduce(event, receives ? received : sent, receives ? received_type : sent_type, root);
}

void traffic_gatherv(struct event *event, int64_t sent, MPI_Datatype sent_type,
                     struct argument_array received, MPI_Datatype received_type, int root,
                     MPI_Comm comm)
{
    const bool receives = root >= 0 && is_root(comm, root);
    traffic_gather(event, sent, sent_type, receives ? argument_count_at(received, root) : 0,
                   received_type, root, comm);
}

void traffic_scatter(struct event *event, int64_t count, MPI_Datatype type, int root, MPI_Comm comm)
{
    if (is_root(comm, root)) {
        traffic_alltoall(event, count, type, comm);
    }
}

void traffic_scatterv(struct event *event, struct argument_array counts, MPI_Datatype type,
                      int root, MPI_Comm comm)
{
    if (is_root(comm, root)) {
        traffic_alltoallv(event, counts, type, comm);
    }
}

void traffic_allgather(struct event *event, int64_t sent, MPI_Datatype sent_type, int64_t received,
                       MPI_Datatype received_type, MPI_Comm comm)
{
    const bool is_inter = ask(PMPI_Comm_test_inter, comm);
    traffic_data(event, is_inter ? sent : received, is_inter ? sent_type : received_type);
}

void traffic_allgatherv(struct event *event, int64_t sent, MPI_Datatype sent_type,
                        struct argument_array received, MPI_Datatype received_type, MPI_Comm comm)
{
    traffic_allgather(event, sent, sent_type,
                      ask(PMPI_Comm_test_inter, comm)
                          ? 0
                          : argument_count_at(received, ask(PMPI_Comm_rank, comm)),
                      received_type, comm);
}

void traffic_alltoall(struct event *event, int64_t count, MPI_Datatype type, MPI_Comm comm)
{
    traffic_data(event, count * peers_of(comm), type);
}

void traffic_alltoallv(struct event *event, struct argument_array counts, MPI_Datatype type,
                       MPI_Comm comm)
{
    traffic_data(event, sum_of(counts, peers_of(comm)), type);
}

void traffic_alltoallw(struct event *event, struct argument_array counts,
                       struct argument_array types, MPI_Comm comm)
{
    const int peers = peers_of(comm);
    event->bytes = 0;
    for (int i = 0; i < peers; i++) {
        event->bytes += typed_bytes_at(event, counts, types, i);
    }
}

void traffic_reduce_scatter(struct event *event, struct argument_array counts, MPI_Datatype type,
                            MPI_Comm comm)
{
    traffic_data(event, sum_of(counts, ask(PMPI_Comm_size, comm)), type);
}

void traffic_reduce_scatter_block(struct event *event, int64_t count, MPI_Datatype type,
                                  MPI_Comm comm)
{
    traffic_data(event, count * ask(PMPI_Comm_size, comm), type);
}

struct neighbors {
    MPI_Comm comm;
    int topology;
    int count;
};

static struct neighbors neighbors_of(MPI_Comm comm)
{
    const struct topology_edges edges = topology_count(comm, ask(PMPI_Comm_rank, comm));
    return (struct neighbors){.comm = comm, .topology = edges.kind, .count = edges.destinations};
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
    const struct neighbors neighbors = neighbors_of(comm);                                         \
    event->bytes = 0;                                                                              \
    for (int i = 0; i < neighbors.count; i++) {                                                    \
        event->bytes += exists(&neighbors, i) ? (bytes_to_i) : 0;                                  \
    }

void traffic_neighbor_alltoall(struct event *event, int64_t count, MPI_Datatype type, MPI_Comm comm)
{
    SUM_OVER_NEIGHBORS(traffic_bytes_of(event, count, type))
}

void traffic_neighbor_alltoallv(struct event *event, struct argument_array counts,
                                MPI_Datatype type, MPI_Comm comm)
{
    SUM_OVER_NEIGHBORS(traffic_bytes_of(event, argument_count_at(counts, i), type))
}

void traffic_neighbor_alltoallw(struct event *event, struct argument_array counts,
                                struct argument_array types, MPI_Comm comm)
{
    SUM_OVER_NEIGHBORS(typed_bytes_at(event, counts, types, i))
}
