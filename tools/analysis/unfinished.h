/* Waiting in a job that did not finish, from the snapshots in the files of its ranks. */
#ifndef TOOLS_ANALYSIS_UNFINISHED_H
#define TOOLS_ANALYSIS_UNFINISHED_H

#include "tools/result/profile.h"

typedef LIST_OF(struct profile) profile_list;

/* Gives each part the figures that its rank would have worked out at MPI_Finalize. The parts have
 * snapshots, and are of different ranks. The snapshots are used up. False if any are damaged. */
bool unfinished_analyse(profile_list *parts);

#endif
