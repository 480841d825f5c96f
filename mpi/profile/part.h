/* This rank's figures as JSON: a profile of one rank. It is the one form in which they leave the
 * process, so all of it is safe in signal handlers. */
#ifndef MPI_PROFILE_PART_H
#define MPI_PROFILE_PART_H

#include "opal/text/writer.h"

/* To a writer that has a sink, with a null after it. */
void profile_write_part(struct opal_writer *out);

/* To this rank's own file. `ended` says why; `trace` adds the call in progress and a backtrace. */
bool profile_save_part(const char *ended, bool trace);

#endif
