/* MPI_WTIME_IS_GLOBAL. An MPI sets it for its own timer and lets nobody change it, so the calls
 * that read it are wrapped, to give the right value for wtime's timer. */
#ifndef MPI_FRONT_ATTRIBUTE_H
#define MPI_FRONT_ATTRIBUTE_H

#include "mpi/front/abi.h"
#include "mpi/front/part.h"

/* Null for an MPI whose constants are not known. */
const struct front_wrapper *attribute_wrappers(const struct abi *found);

#endif
