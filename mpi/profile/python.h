/* Call sites in Python scripts, through the interpreter's stable interface.
 *
 * Only the holder of the interpreter's lock may ask where a script is, and mpi4py gives that lock
 * up just before it calls MPI. To take it back could stall the rank behind another thread. So
 * mpi4py's call to give it up is led through here, and the place is noted then. */
#ifndef MPI_PROFILE_PYTHON_H
#define MPI_PROFILE_PYTHON_H

#include "mpi/profile/sites.h"

/* Looks for mpi4py among the modules that have been noted. */
void python_begin(void);

/* Whether the address is in mpi4py. */
bool python_is_caller(const void *address);

/* If mpi4py is making the call in progress, points at the script's frames and returns how many
 * there are, which is at most the depth of sites. Otherwise 0. */
int python_frames(const void *caller, const struct opal_frame **frames);

/* For a site in a script, during one of its calls: those after the first. */
int python_callers(const struct profile_site *site, const struct opal_frame **callers);

#endif
