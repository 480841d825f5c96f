/* The neighbours of a rank in a communicator with a topology. */
#ifndef MPI_INTERPOSE_TOPOLOGY_H
#define MPI_INTERPOSE_TOPOLOGY_H

#include <mpi.h>

struct topology_edges {
    int kind;    /* as MPI_Topo_test gives it */
    int sources; /* including the MPI_PROC_NULL neighbours past the edge of a grid */
    int destinations;
};
struct topology_edges topology_count(MPI_Comm comm, int own_rank);

/* Once for each edge. False without memory. */
typedef void (*topology_visitor)(void *context, int rank, bool is_source);
bool topology_visit(MPI_Comm comm, int own_rank, topology_visitor visit, void *context);

#endif
