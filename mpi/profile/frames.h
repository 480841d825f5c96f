/* Writes stack frames to a rank's JSON figures. Safe in signal handlers. */
#ifndef MPI_PROFILE_FRAMES_H
#define MPI_PROFILE_FRAMES_H

#include "opal/site/modules.h"
#include "opal/text/writer.h"

/* A list of objects, each of which names its file. */
void frames_put(struct opal_writer *out, const char *key, const struct opal_frame *frames,
                int count);

/* Writes a frame as two numbers in a list: the module's id, and the address. */
void frames_put_short(struct opal_writer *out, struct opal_frame frame);

/* Writes the modules that frames_put_short has referred to. */
void frames_put_modules(struct opal_writer *out);

#endif
