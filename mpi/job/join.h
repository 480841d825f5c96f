/* Joining the other ranks, if and only if all of them run the tool. */
#ifndef MPI_JOB_JOIN_H
#define MPI_JOB_JOIN_H

#include "mpi/sync/sync.h"

/* Called by each rank that runs the tool, straight after MPI_Init. True on all of them, with a
 * global clock on a private copy of MPI_COMM_WORLD, or false on all of them, after a message that
 * ends with `otherwise`. */
bool interpose_join_world(wtime_sync *sync, const char *otherwise);

/* Runs the handler at the start of MPI_Finalize, in whatever binding and behind whatever tool. */
void interpose_at_finalize(void (*handler)(void));

#endif
