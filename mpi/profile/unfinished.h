/* The snapshots of a run that has not finished, for `wtime report` to analyse. docs/file-formats.md
 * has their form. Safe in signal handlers. */
#ifndef MPI_PROFILE_UNFINISHED_H
#define MPI_PROFILE_UNFINISHED_H

#include "mpi/cause/log.h"
#include "opal/text/writer.h"

void profile_put_snapshots(struct opal_writer *out, const struct cause_log *log);

#endif
