/* An MPI session of wtime's own, for a program that never calls MPI_Init. */
#ifndef MPI_JOB_SESSION_H
#define MPI_JOB_SESSION_H

#include <mpi.h>

/* Stores the group of all the job's ranks. Waits for no other rank. */
bool session_open(MPI_Group *world);

/* Collective on that group. */
bool session_make_comm(MPI_Group world, MPI_Comm *comm);

/* Frees the communicator too. Does nothing if no session is open. */
void session_close(void);

#endif
