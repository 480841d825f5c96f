/* What the wrappers of `wtime run --global` call; mpi/interpose/wrapper.h lists it. */
#ifndef MPI_GLOBAL_HOOKS_H
#define MPI_GLOBAL_HOOKS_H

#include "mpi/interpose/event.h"

struct tool_call {
    struct event event;
};

/* Refreshes the clock, if this is a collective that all ranks will do it in. */
void global_take(const struct event *event);

#define tool_enter(call, name, caller) ((void)(call), (void)(name), (void)(caller))
#define tool_forward(call) ((void)0)
#define tool_return(call) ((void)(call))
#define tool_leave(call) global_take(&(call)->event)
#define tool_abort() ((void)0)

#endif
