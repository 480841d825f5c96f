/* What the launcher says of the job. Needs no MPI. */
#ifndef MPI_JOB_LAUNCHER_H
#define MPI_JOB_LAUNCHER_H

#include <limits.h>

enum launcher_kind {
    LAUNCHER_NONE,
    LAUNCHER_OPEN_MPI,
    LAUNCHER_HYDRA,
    LAUNCHER_SLURM_PMIX,
    LAUNCHER_SLURM_PMI2,
    LAUNCHER_OTHER,
};

enum launcher_kind launcher_kind(void);

/* Both are -1 if no launcher has said. */
int launcher_rank(void);
int launcher_size(void);

/* False also if the launcher does not say. */
bool launcher_has_one_host(void);

/* Whether this is the process that `wtime run` or `wtime profile` exec'd, and not a child of it. */
bool launcher_started_this_process(void);

/* The folder in which that command was given, or else the working folder. Null if neither is known.
 * The result may be in `space`. */
const char *launcher_folder(char space[PATH_MAX]);

/* Advice for the user when the launcher started several ranks but each is alone in its
 * MPI_COMM_WORLD. The caller appends the MPI's name. */
const char *launcher_remedy(void);

/* The value of the first of these environment variables that is set, or null. Null ends the list.
 */
const char *launcher_first_of(const char *const *variables);

#endif
