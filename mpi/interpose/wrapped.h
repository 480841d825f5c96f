/* What the generated wrappers share with the rest of a part. */
#ifndef MPI_INTERPOSE_WRAPPED_H
#define MPI_INTERPOSE_WRAPPED_H

#include <stdbool.h>

#include "mpi/front/part.h"
#include "opal/base/relaxed.h"

/* This thread is inside a wrapped call. */
extern OPAL_HIDDEN OPAL_THREAD_LOCAL bool interpose_is_busy;

/* An address in the front that loaded this part. */
extern OPAL_HIDDEN const void *_Atomic interpose_front;

/* Both are generated. The second has the C names of the blocking collectives, and a null. */
extern OPAL_HIDDEN const struct front_wrapper interpose_wrappers[];
extern OPAL_HIDDEN const char *const interpose_collectives[];

/* Whether the program's calls of this name come to our front first. */
bool interpose_comes_first(const char *name);

#endif
