/* The fields at the start of a rank's figures, which say where they came from. */
#ifndef MPI_PROFILE_HEADING_H
#define MPI_PROFILE_HEADING_H

#include "opal/text/writer.h"

/* Makes them ahead of time, because a signal handler cannot. */
void profile_prepare_heading(void);

/* Opens the object, and leaves it open. */
void profile_put_heading(struct opal_writer *out, bool is_analysed);

#endif
