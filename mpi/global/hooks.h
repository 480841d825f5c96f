/* What the wrappers of `wtime run --global` call; mpi/interpose/wrapper.h lists it. */
#ifndef MPI_GLOBAL_HOOKS_H
#define MPI_GLOBAL_HOOKS_H

#include "mpi/interpose/event.h"
#include "mpi/sync/keeper.h"

struct tool_call {
    struct event event;
};

extern OPAL_HIDDEN struct sync_keeper global_keeper;

OPAL_INLINE void tool_succeed([[maybe_unused]] const struct tool_call *call)
{
    const int64_t due_ns = OPAL_LOAD(global_keeper.due_ns);
    if (due_ns != INT64_MAX && (int64_t)wtime_ns_relaxed() >= due_ns) {
        sync_keeper_attend(&global_keeper);
    }
}

#define tool_enter(call, name) ((void)(call), (void)(name))
#define tool_forward(call) ((void)(call))
#define tool_disown(call) ((void)0)
#define tool_return(call) ((void)(call))
#define tool_leave(call) ((void)(call))
#define tool_abort() ((void)0)

#endif
