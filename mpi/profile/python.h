/* Call sites in Python scripts, through the interpreter's stable interface.
 *
 * Only the holder of the interpreter's lock (the GIL) may ask where a script is, and mpi4py
 * releases the lock just before it calls MPI. Taking it back could stall the rank behind another
 * thread. So mpi4py's call to PyEval_SaveThread is redirected here, and the script's position is
 * noted then. */
#ifndef MPI_PROFILE_PYTHON_H
#define MPI_PROFILE_PYTHON_H

#include "mpi/profile/sites.h"

/* Looks for mpi4py among the known modules, and redirects its calls if it is there. */
void python_begin(void);

/* Whether the address is in mpi4py. */
bool python_is_caller(const void *address);

/* If mpi4py is making the call in progress, points *frames at the script's frames and returns their
 * number, which is at most the `depth` setting. Otherwise returns 0. */
int python_frames(const void *caller, const struct opal_frame **frames);

/* During a call from a site in a script: points *callers at the frames after the site's own, and
 * returns their number. */
int python_callers(const struct profile_site *site, const struct opal_frame **callers);

#endif
