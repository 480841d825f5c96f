/* When an error handler of the program's returns, MPICH 5 reports success for the call that failed.
 * Its arguments must not be looked at then, so such handlers are called through ours. */
#ifndef MPI_INTERPOSE_ERRORS_H
#define MPI_INTERPOSE_ERRORS_H

#include "mpi/interpose/event.h"
#include "mpi/interpose/nesting.h"

#ifdef OPEN_MPI
#define ERRORS_MAY_BE_HIDDEN 0
#else
#define ERRORS_MAY_BE_HIDDEN 1
#endif

/* Takes the place of interpose_outer once a handler has returned. */
extern OPAL_HIDDEN const struct interpose_call errors_failed_call;

/* A hook of calls.table. */
#define argument_function(binding, value) (&(value))
void errors_watch(struct event *unused, argument_word *function);

OPAL_INLINE bool errors_has_call_failed(int status)
{
    return status != MPI_SUCCESS ||
           (ERRORS_MAY_BE_HIDDEN && interpose_outer == &errors_failed_call);
}

#endif
