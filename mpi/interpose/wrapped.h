/* What the generated wrappers share with the rest of a part (mpi/front/part.h). */
#ifndef MPI_INTERPOSE_WRAPPED_H
#define MPI_INTERPOSE_WRAPPED_H

#include "mpi/front/part.h"
#include "opal/base/relaxed.h"

/* An address in the front that loaded this part. */
extern OPAL_HIDDEN const void *_Atomic interpose_front;

/* Generated. */
extern OPAL_HIDDEN const struct front_wrapper interpose_wrappers[];

/* Whether the program's calls of this name come to our front first. */
bool interpose_comes_first(const char *name);

#endif
