/* The step of the analysis that judges each sample, and turns the samples into times. */
#ifndef MPI_CAUSE_TALLY_H
#define MPI_CAUSE_TALLY_H

#include "mpi/cause/work.h"

void cause_tally(struct cause_work *work);

#endif
