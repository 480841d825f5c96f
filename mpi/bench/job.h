/* The command as one rank of an MPI job. */
#ifndef MPI_BENCH_JOB_H
#define MPI_BENCH_JOB_H

#include <mpi.h>
#include <stddef.h>

#include "mpi/wtime_mpi.h"

/* Starts MPI, and silences all ranks but the first. Returns this rank. */
int job_begin(void);

/* Under another MPI's launcher, each process finds itself alone. Returns a command status. */
int job_check_launcher(void);

/* Stops MPI. Returns the worst status of any rank. */
int job_end(int status);

/* wtime_sync_create, with a message on failure. Returns a command status. */
int job_synchronise(MPI_Comm comm, wtime_sync **sync);

/* Waits without taking a core from the ranks that are being timed. */
void job_sleep_until_done(MPI_Request *request);

/* Collective. On rank 0, every rank's bytes in order, which the caller frees; elsewhere null. */
void *job_gather(const void *own, size_t size, MPI_Comm comm);

#endif
