/* Joining: finding out whether all ranks run the tool and, only if they do, making a private
 * communicator of them. docs/architecture.md says why it is done this way. */
#ifndef MPI_JOB_JOIN_H
#define MPI_JOB_JOIN_H

#include <mpi.h>
#include <stdint.h>

/* Where this process stands in its job. */
struct job_place {
    int rank;
    int size;
    /* Another process may have the same rank: this one was spawned, or MPI sees fewer ranks than
     * the launcher started. */
    bool has_twin;
    bool has_world;  /* MPI_COMM_WORLD exists, as it need not with sessions */
    MPI_Group group; /* all the job's ranks; MPI_GROUP_NULL if that is not known */
    MPI_Comm comm;   /* wtime's own, of that group; MPI_COMM_NULL unless the ranks have joined */
};

/* From MPI if it has been initialised, or else from the launcher. Waits for no other rank. */
struct job_place job_place_alone(void);

struct job_joining {
    uint64_t key;       /* from job_launch_key; ranks with a different key are not counted */
    bool is_by_session; /* there is no MPI_COMM_WORLD */
    /* The consequence of not joining, in words, for the warning that is then printed. */
    const char *otherwise;
};

/* Called by each rank that runs the tool, just after MPI has started. All of them join, or none. */
struct job_place job_join(const struct job_joining *joining);

#endif
