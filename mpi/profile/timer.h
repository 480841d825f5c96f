/* The collector of MPI_Wtime's calls. They are counted, but not timed or given a site: the timer
 * must stay quick, and safe in signal handlers. */
#ifndef MPI_PROFILE_TIMER_H
#define MPI_PROFILE_TIMER_H

#include "mpi/front/part.h"

double profile_timer_read(front_timer next);

/* Wrappers for the Fortran names of MPI_Wtime. */
extern const struct front_wrapper profile_timer_wrappers[];

int64_t profile_timer_calls(void);

#endif
