/* A number that all ranks of one launch agree on, and that no other launch has. Needs no MPI. */
#ifndef MPI_JOB_LAUNCH_KEY_H
#define MPI_JOB_LAUNCH_KEY_H

#include <stdint.h>

/* 0 if the launcher gives nothing to make it from. Call it before MPI starts: it may use the
 * connection to the launcher that MPI is about to take over. */
uint64_t job_launch_key(void);

#endif
