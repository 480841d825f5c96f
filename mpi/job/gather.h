/* Bringing a text from every rank to rank 0, up a tree and a piece at a time. No rank holds more
 * than one piece, talks to more than a few others, or allocates memory. */
#ifndef MPI_JOB_GATHER_H
#define MPI_JOB_GATHER_H

#include "mpi/job/join.h"
#include "opal/text/writer.h"

/* Collective if the ranks have joined; otherwise each rank is its own rank 0. `write` makes this
 * rank's text, and on rank 0 `sink` gets all the texts in the order of the ranks. */
void job_gather_text(const struct job_place *place, void (*write)(struct opal_writer *out),
                     opal_writer_sink sink);

#endif
