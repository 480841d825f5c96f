/* What can be known of the job without talking to it. */
#ifndef MPI_JOB_LAUNCHER_H
#define MPI_JOB_LAUNCHER_H

#include <stdlib.h>

static inline int launcher_number(const char *const *variables)
{
    for (; *variables != NULL; variables++) {
        const char *number = getenv(*variables);
        if (number != NULL) {
            return (int)strtol(number, NULL, 10);
        }
    }
    return -1;
}

/* Both are -1 if no launcher has said. */
static inline int launcher_rank(void)
{
    return launcher_number((const char *[]){"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", NULL});
}

static inline int launcher_size(void)
{
    return launcher_number((const char *[]){"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", NULL});
}

#endif
