/* Stands in for mpi.h in a front, which only passes a communicator on. A uintptr_t can hold the
 * handle of any MPI. */
#ifndef MPI_FRONT_ANY_MPI_MPI_H
#define MPI_FRONT_ANY_MPI_MPI_H

#include <stdint.h>

typedef uintptr_t MPI_Comm;

#endif
