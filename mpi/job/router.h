/* Routes records from any rank to any other, though each of p ranks talks to only about log p
 * others. */
#ifndef MPI_JOB_ROUTER_H
#define MPI_JOB_ROUTER_H

#include "mpi/cause/analysis.h"
#include "mpi/job/join.h"

/* For ranks that have joined. `place` must outlive the result. */
struct cause_network job_network(const struct job_place *place);

#endif
