/* What the entries' first calls have found. */
#ifndef MPI_FRONT_BIND_H
#define MPI_FRONT_BIND_H

#include <stdbool.h>

#include "mpi/front/part.h"

/* Null until a call has loaded it, and if there is none for this MPI. */
extern OPAL_HIDDEN const struct front_part *_Atomic front_loaded_part;

/* Whether any entry has led to an MPI. */
extern OPAL_HIDDEN _Atomic bool front_has_seen_mpi;

#endif
