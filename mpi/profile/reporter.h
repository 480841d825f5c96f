/* The reporter: a `wtime finish` process, which merges the ranks' figures and writes the file and
 * the summary. The program gets no signal from it, and cannot wait for it by mistake. */
#ifndef MPI_PROFILE_REPORTER_H
#define MPI_PROFILE_REPORTER_H

#include <stdbool.h>
#include <stddef.h>

void reporter_start(const char *path, bool is_quiet);

/* Hands it the next piece of the figures. */
void reporter_feed(const char *bytes, size_t size);

/* Waits until it has done. Returns null, or else why it has not dealt with the figures. */
const char *reporter_end(void);

#endif
