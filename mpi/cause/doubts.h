/* The step of the analysis that finds the stays of which nothing sure can be said. */
#ifndef MPI_CAUSE_DOUBTS_H
#define MPI_CAUSE_DOUBTS_H

#include "mpi/cause/work.h"

/* Sets CAUSE_DOUBTED in them. */
void cause_find_doubts(struct cause_work *work);

#endif
