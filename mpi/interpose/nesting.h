/* Calls inside calls. A Fortran binding, MPI-IO or another tool may call MPI from inside a call of
 * the program's, and those calls are not the program's own. */
#ifndef MPI_INTERPOSE_NESTING_H
#define MPI_INTERPOSE_NESTING_H

#include <stddef.h>

#include "opal/base/compiler.h"

struct interpose_call {
    const char *name;
    bool is_fortran;     /* its binding may call the C function of that name */
    bool runs_callbacks; /* of the program's, whose calls are the program's own */
};

/* The wrapped call that this thread is in; null if none. */
extern OPAL_HIDDEN OPAL_THREAD_LOCAL const struct interpose_call *interpose_outer;

/* The value of interpose_outer while wtime's own code calls MPI. */
extern OPAL_HIDDEN const struct interpose_call interpose_own_work;

bool interpose_judge_nesting(const void *caller);

/* Whether a call is nested in another, and so is to be forwarded without being recorded. */
OPAL_INLINE bool interpose_is_nested(const char *name, const void *caller)
{
    const struct interpose_call *outer = interpose_outer;
    return OPAL_UNLIKELY(outer != nullptr) &&
           ((outer->is_fortran && outer->name == name) || interpose_judge_nesting(caller));
}

#endif
