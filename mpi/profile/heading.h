/* The fields at the start of a rank's figures, which say where they came from. */
#ifndef MPI_PROFILE_HEADING_H
#define MPI_PROFILE_HEADING_H

#include "opal/text/writer.h"

/* Formats the fields ahead of time, because a signal handler cannot. */
void profile_prepare_heading(void);

/* Opens the top-level JSON object and writes the fields. The caller closes the object. */
void profile_put_heading(struct opal_writer *out, bool is_analysed);

#endif
