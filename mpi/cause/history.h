/* The step of the analysis that keeps what each rank did when, and where it was outside MPI. */
#ifndef MPI_CAUSE_HISTORY_H
#define MPI_CAUSE_HISTORY_H

#include "mpi/cause/work.h"

/* Starts the rank's history as if it had never been in MPI. */
void cause_begin_history(struct cause_work *work, struct cause_rank *rank);

/* The history's entry for an instant. Null for any thread but the first, or if there is no such
 * entry, as when memory ran out. */
struct cause_sight *cause_sight_of(const struct cause_rank *rank, uint32_t thread, size_t instant);

/* Adds up the stretches, and thins the history. */
void cause_end_history(struct cause_work *work, struct cause_rank *rank);

#endif
