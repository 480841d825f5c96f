#include "mpi/interpose/topology.h"

#include <stdlib.h>

struct topology_edges topology_count(MPI_Comm comm, int own_rank)
{
    struct topology_edges edges = {.kind = MPI_UNDEFINED};
    int ignored = 0;
    PMPI_Topo_test(comm, &edges.kind);
    if (edges.kind == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(comm, &edges.sources, &edges.destinations, &ignored);
        return edges;
    }
    if (edges.kind == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(comm, own_rank, &edges.sources);
    } else if (edges.kind == MPI_CART) {
        PMPI_Cartdim_get(comm, &edges.sources);
        edges.sources *= 2;
    }
    edges.destinations = edges.sources;
    return edges;
}

bool topology_visit(MPI_Comm comm, int own_rank, topology_visitor visit, void *context)
{
    const struct topology_edges edges = topology_count(comm, own_rank);
    const int topology = edges.kind;
    const int sources = edges.sources;
    const int destinations = topology == MPI_DIST_GRAPH ? edges.destinations : 0;
    const int count = sources + destinations;
    int *ranks = calloc(2 * (size_t)count + 1, sizeof *ranks);
    if (ranks == nullptr) {
        return false;
    }
    int *weights = ranks + count;
    if (topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors(comm, sources, ranks, weights, destinations, ranks + sources,
                                  weights + sources);
    } else if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors(comm, own_rank, sources, ranks);
    }
    for (int i = 0; topology == MPI_CART && i < sources; i += 2) {
        PMPI_Cart_shift(comm, i / 2, 1, &ranks[i], &ranks[i + 1]);
    }
    for (int i = 0; i < count; i++) {
        if (ranks[i] != MPI_PROC_NULL) {
            visit(context, ranks[i], i < sources);
        }
        /* In the other topologies, each edge goes both ways. */
        if (ranks[i] != MPI_PROC_NULL && topology != MPI_DIST_GRAPH) {
            visit(context, ranks[i], false);
        }
    }
    free(ranks);
    return true;
}
