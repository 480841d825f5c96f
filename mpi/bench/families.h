/* Each is defined in the file of its name. Their calls go through the MPI_ names, so that a PMPI
 * tool sees them. */
#ifndef MPI_BENCH_FAMILIES_H
#define MPI_BENCH_FAMILIES_H

#include "mpi/bench/call.h"

extern const struct bench_family bench_collectives;
extern const struct bench_family bench_neighbours;
extern const struct bench_family bench_one_sided;
extern const struct bench_family bench_pairs;

/* The count and the datatype of the call `c`. */
#define BLOCK c->count, c->type.handle

/* For a paired operation. The rank of the first half leads: it sends first, or is the origin. */
static inline bool bench_leads(const struct bench_call *call)
{
    return call->rank < call->ranks / 2;
}

static inline int bench_partner(const struct bench_call *call)
{
    return (call->rank + call->ranks / 2) % call->ranks;
}

#endif
