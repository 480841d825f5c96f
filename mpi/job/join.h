/* Joining the other ranks, if and only if all of them run the tool. docs/architecture.md says why
 * it is done this way. */
#ifndef MPI_JOB_JOIN_H
#define MPI_JOB_JOIN_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

/* Where this process stands in its job. */
struct job_place {
    int rank;
    int size;
    bool has_twin;   /* another process has the same rank: it was spawned, or each is alone */
    bool has_world;  /* MPI_COMM_WORLD exists, as it need not with sessions */
    MPI_Group group; /* all the job's ranks; MPI_GROUP_NULL if that is not known */
    MPI_Comm comm;   /* wtime's own, of that group; MPI_COMM_NULL unless the ranks have joined */
};

/* From MPI if it has been initialised, or else from the launcher. Waits for no other rank. */
struct job_place job_place_alone(void);

struct job_joining {
    uint64_t key;          /* from job_launch_key; ranks with another do not count */
    bool is_by_session;    /* there is no MPI_COMM_WORLD */
    const char *otherwise; /* what it means not to join, for the message that then says why */
};

/* Called by each rank that runs the tool, as MPI has started. All of them join, or none does. */
struct job_place job_join(const struct job_joining *joining);

#endif
