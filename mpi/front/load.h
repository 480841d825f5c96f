/* Loading this front's part for the MPI that the process uses. */
#ifndef MPI_FRONT_LOAD_H
#define MPI_FRONT_LOAD_H

#include "mpi/front/abi.h"

/* A handle for dlsym; or null, after one line from the job's first rank that says how to add it. */
void *load_part(const struct abi *abi);

#endif
