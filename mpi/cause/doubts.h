/* The step of the analysis that finds the stays whose operations cannot be reliably matched with
 * those of their partners. */
#ifndef MPI_CAUSE_DOUBTS_H
#define MPI_CAUSE_DOUBTS_H

#include "mpi/cause/work.h"

/* Sets CAUSE_DOUBTED in the flags of those stays. */
void cause_find_doubts(struct cause_work *work);

#endif
