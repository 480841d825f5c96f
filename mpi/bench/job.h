/* The command as one rank of an MPI job. */
#ifndef MPI_BENCH_JOB_H
#define MPI_BENCH_JOB_H

#include "tools/result/json.h"

/* Starts MPI, and silences all ranks but the first. Returns this rank. */
int job_begin(void);

/* Under another MPI's launcher, each process finds itself alone. Returns a command status. */
int job_check_launcher(int world_size);

/* Stops MPI. Returns the worst status of any rank. */
int job_end(int status);

/* Collective. On rank 0, adds "hosts" to the result: each clock's offset, drift and bound. */
int job_describe_clocks(json_object *result);

#endif
