/* The profiler's start, and the calls that steer it. */
#ifndef MPI_PROFILE_LIFE_H
#define MPI_PROFILE_LIFE_H

#include "mpi/interpose/event.h"
#include "mpi/profile/sites.h"

/* The rare part of entering a call: a new thread or site, a paused rank, or a call that came with
 * no MPI_Init before it. Null if there is nothing to record in. */
struct profile_site *profile_find_site(const char *name, const void *caller);

void profile_pause(void);

/* MPI_Pcontrol; a hook of calls.table. */
void tool_control(struct event *unused, int level);

#endif
