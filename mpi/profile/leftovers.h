/* The last calls on communicators that have been freed. */
#ifndef MPI_PROFILE_LEFTOVERS_H
#define MPI_PROFILE_LEFTOVERS_H

#include "mpi/profile/blame.h"

/* What a rank tells the others of a call on a freed communicator. */
struct profile_leftover {
    int64_t comm_id;
    int64_t arrival;
    int32_t index; /* since the last exchange */
    int32_t rank;
    int32_t size;
    int32_t is_prefix; /* a rank depends on the lower ones alone */
};

void profile_leftovers_add(const struct profile_leftover *leftover,
                           const struct profile_stay *stay);
bool profile_leftovers_exist(void);

/* Collective on the world. Unless it is the last time, a call stays until all its ranks bring it.
 */
void profile_leftovers_settle(bool is_last);

#endif
