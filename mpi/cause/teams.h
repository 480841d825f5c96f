/* The step of the analysis that finds the late members of collectives. */
#ifndef MPI_CAUSE_TEAMS_H
#define MPI_CAUSE_TEAMS_H

#include "mpi/cause/work.h"

void cause_find_late_members(struct cause_work *work);

#endif
