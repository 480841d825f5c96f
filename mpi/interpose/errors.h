/* When an error handler of the program's returns, MPICH 5 reports success for the call that failed.
 * The arguments of that call must not be read, so the program's handlers are called through ours,
 * which note the failure. */
#ifndef MPI_INTERPOSE_ERRORS_H
#define MPI_INTERPOSE_ERRORS_H

#include "mpi/interpose/event.h"
#include "mpi/interpose/nesting.h"

#ifdef OPEN_MPI
#define ERRORS_MAY_BE_HIDDEN 0
#else
#define ERRORS_MAY_BE_HIDDEN 1
#endif

/* interpose_outer points here once a handler has returned. */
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
