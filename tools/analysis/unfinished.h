/* Waiting in a job that did not finish, from the snapshots in the files of its ranks. */
#ifndef TOOLS_ANALYSIS_UNFINISHED_H
#define TOOLS_ANALYSIS_UNFINISHED_H

#include "tools/result/profile.h"

typedef LIST_OF(struct profile) profile_list;

/* Gives each part (one rank's profile) the figures that its rank would have worked out at
 * MPI_Finalize. The parts must have snapshots, and be of different ranks. The snapshots are freed.
 * False if any are damaged. */
bool unfinished_analyse(profile_list *parts);

#endif
