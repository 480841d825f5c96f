/* Records from any rank to any other, though each rank talks only to a logarithm of them. */
#ifndef MPI_JOB_ROUTER_H
#define MPI_JOB_ROUTER_H

#include "mpi/cause/analysis.h"
#include "mpi/job/join.h"

/* For ranks that have joined. The place must outlast it. */
struct cause_network job_network(const struct job_place *place);

#endif
