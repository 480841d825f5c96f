/* When a tool starts and ends, whether the program uses MPI_Init, sessions or both. */
#ifndef MPI_INTERPOSE_LIFE_H
#define MPI_INTERPOSE_LIFE_H

#include "mpi/interpose/event.h"
#include "mpi/job/join.h"

/* Hooks of calls.table. */
void life_before_start(struct event *unused);
void life_after_init(struct event *unused);
void life_before_finalize(struct event *unused);
void life_after_session_init(struct event *unused);
void life_after_session_finalize(struct event *unused);

/* For a tool that finds MPI running, though it did not see it start: it will be told of the end. */
void life_watch_for_end(void);

/* ---- Each tool defines these. ---- */

/* What it means for the tool if the ranks do not join. */
extern OPAL_HIDDEN const char tool_without_joining[];

/* Called once, as MPI has started. */
void tool_start(const struct job_place *place);

/* Called at most once, while MPI still works: at the start of MPI_Finalize, or as a program of
 * sessions exits with all of them finalized. */
void tool_end(void);

#endif
