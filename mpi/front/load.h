/* Loading this front's part for the MPI that the process uses. */
#ifndef MPI_FRONT_LOAD_H
#define MPI_FRONT_LOAD_H

#include "mpi/front/abi.h"

/* Returns a handle for dlsym. If no part fits this MPI, returns null, and the job's first rank
 * prints how to build one. */
void *load_part(const struct abi *abi);

#endif
