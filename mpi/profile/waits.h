/* Who waited for whom in the blocking collectives of a communicator.
 *
 * Each rank notes when it entered each call. Once in many calls, one reduction finds who came last
 * to each, among the ranks that the others depend on. */
#ifndef MPI_PROFILE_WAITS_H
#define MPI_PROFILE_WAITS_H

#include "mpi/interpose/comm.h"
#include "mpi/profile/sites.h"

/* Collective on a communicator that has just been made, while its ranks are together anyway.
 * One that is made in another way is opened at its first collective. Takes MPI_COMM_NULL too. */
void profile_waits_open(MPI_Comm handle);

/* Takes a blocking collective. The site is null while the rank is paused. */
void profile_waits_add(struct profile_site *site, MPI_Comm handle, enum event_need need, int root,
                       int64_t start_ns, int64_t end_ns);

/* The communicator is being freed. Makes no MPI call; the calls since the last exchange are left
 * with the leftovers. */
void profile_waits_close(struct comm *comm);

/* In MPI_Finalize: closes all, and settles the leftovers. Collective. */
void profile_waits_end(void);

#endif
