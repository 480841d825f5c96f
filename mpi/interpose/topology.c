#include "mpi/interpose/topology.h"

#include <stdlib.h>

static void count_edges(MPI_Comm comm, int own_rank, int topology, int *sources, int *destinations)
{
    int ignored = 0;
    if (topology == MPI_DIST_GRAPH) {
        PMPI_Dist_graph_neighbors_count(comm, sources, destinations, &ignored);
    } else if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(comm, own_rank, sources);
    } else if (topology == MPI_CART) {
        PMPI_Cartdim_get(comm, sources);
        *sources *= 2;
    }
}

bool topology_visit(MPI_Comm comm, int own_rank, topology_visitor visit, void *context)
{
    int topology = MPI_UNDEFINED;
    int sources = 0;
    int destinations = 0;
    PMPI_Topo_test(comm, &topology);
    count_edges(comm, own_rank, topology, &sources, &destinations);
    const int count = sources + destinations;
    int *ranks = calloc(2 * (size_t)count + 1, sizeof *ranks);
    if (ranks == NULL) {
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
