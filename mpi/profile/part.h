/* This rank's figures as JSON: a profile of one rank. It is the one form in which they leave the
 * process, so all of it is safe in signal handlers. */
#ifndef MPI_PROFILE_PART_H
#define MPI_PROFILE_PART_H

#include "opal/text/writer.h"

struct profile_occasion {
    const char *ended;  /* why the figures are taken */
    bool tells_where;   /* they say what the rank is doing */
    bool has_backtrace; /* of the calling thread */
};

/* False if they could not be written. */
bool profile_put_part(struct opal_writer *out, struct profile_occasion occasion);

#endif
