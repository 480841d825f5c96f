/* All that wtime_mpi.h needs of mpi.h, for a front that only passes a handle on. A word holds any
 * MPI's. */
#ifndef MPI_FRONT_ANY_MPI_MPI_H
#define MPI_FRONT_ANY_MPI_MPI_H

#include <stdint.h>

typedef uintptr_t MPI_Comm;

#endif
