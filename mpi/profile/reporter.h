/* The reporter: a `wtime finish` process, which merges what the ranks have recorded and writes a
 * file. The program gets no signal from it, and cannot wait for it by mistake. */
#ifndef MPI_PROFILE_REPORTER_H
#define MPI_PROFILE_REPORTER_H

#include "opal/text/writer.h"

/* Starts a reporter for a "profile" or a "timeline", hands it what `put` writes on each rank, and
 * waits for it. Collective if the ranks have joined.
 *
 * Returns false on all ranks if it has not dealt with the data. Then `failure` says why, on the one
 * rank that started it; on the others it is left alone. */
bool reporter_run(const char *task, const char *path, void (*put)(struct opal_writer *out),
                  const char **failure);

/* The rank's figures at MPI_Finalize, and a NUL byte to end them. */
void reporter_put_figures(struct opal_writer *out);

#endif
