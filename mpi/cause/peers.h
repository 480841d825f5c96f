/* The step of the analysis that finds late senders and late receivers. */
#ifndef MPI_CAUSE_PEERS_H
#define MPI_CAUSE_PEERS_H

#include "mpi/cause/work.h"

void cause_find_late_peers(struct cause_work *work);

#endif
