/* The names of result files. Needs no MPI. */
#ifndef MPI_JOB_FILE_NAME_H
#define MPI_JOB_FILE_NAME_H

#include <limits.h>
#include <string.h>

/* Expands %j and the other patterns as sbatch does; docs/slurm.md lists them. Outside a batch
 * system, a job is named by the time and the process ID. False if the name does not fit. */
bool job_expand_name(const char *pattern, char name[PATH_MAX]);

/* The length of a profile's name without its ".json". Its ranks' files start with that much of it.
 */
static inline size_t job_stem_length(const char *name)
{
    const size_t length = strlen(name);
    const size_t ending = strlen(".json");
    return length > ending && strcmp(name + length - ending, ".json") == 0 ? length - ending
                                                                           : length;
}

/* A fallback path for a file that cannot be written where it was wanted: in TMPDIR, or else
 * /tmp. */
void job_spare_name(const char *name, char path[PATH_MAX]);

#endif
