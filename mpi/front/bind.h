/* What front_bind has found while binding the entries (entries.h). */
#ifndef MPI_FRONT_BIND_H
#define MPI_FRONT_BIND_H

#include "mpi/front/part.h"

/* The part for this MPI. Null until an MPI call has loaded it, or if there is none. */
extern OPAL_HIDDEN const struct front_part *_Atomic front_loaded_part;

/* Whether any entry has led to an MPI. */
extern OPAL_HIDDEN _Atomic bool front_has_seen_mpi;

#endif
