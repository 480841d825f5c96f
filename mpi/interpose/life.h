/* When a tool starts and ends, whether the program uses MPI_Init, sessions or both. */
#ifndef MPI_INTERPOSE_LIFE_H
#define MPI_INTERPOSE_LIFE_H

#include "mpi/interpose/event.h"
#include "mpi/job/join.h"

/* Hooks of calls.table. */
void life_before_start(struct event *unused);
void life_after_init(struct event *unused);
void life_before_finalize(struct event *event);
void life_after_session_init(struct event *event);
void life_after_session_finalize(struct event *event);

/* For a tool that finds MPI running without having seen it start. Arranges for tool_end to be
 * called. */
void life_watch_for_end(void);

/* The same on all ranks of one launch, and on no other; 0 if the launcher gives nothing of the
 * kind. */
uint64_t life_launch_key(void);

/* ---- Each tool defines these. ---- */

/* The consequence for this tool if the ranks do not join, in words, for the warning. */
extern OPAL_HIDDEN const char tool_without_joining[];

/* Called just after MPI has started, which took start_took_ns, and again if the program starts MPI
 * afresh after tool_end. */
void tool_start(const struct job_place *place, int64_t start_took_ns);

/* Called while MPI still works: in MPI_Finalize, or as the program's last session ends. `is_early`
 * means that a session stays open after MPI_Finalize. `caller` is the return address of the
 * finalising call, or null if that call was not seen. */
void tool_end(const void *caller, bool is_early);

#endif
