/* This rank's own file, which stands in for the profile until the job has finished. */
#ifndef MPI_PROFILE_SAVING_H
#define MPI_PROFILE_SAVING_H

#include "mpi/profile/part.h"

enum saving_purpose {
    SAVING_FOR_NOW,    /* the rank may go on. The file is removed if the job finishes */
    SAVING_TO_KEEP,    /* the program has asked for it */
    SAVING_AT_THE_END, /* replaces a kept file too: users look there for how the rank ended */
};

/* Safe in signal handlers. False if the file could not be written. */
bool saving_save(struct profile_occasion occasion, enum saving_purpose purpose);

/* The same for now, in two steps, for the watcher alone: into memory, and from there to the file.
 */
void saving_take_figures(void);
void saving_write_figures(void);
void saving_drop_figures(void);

/* Removes what has been saved for now. */
void saving_tidy_up(void);

#endif
