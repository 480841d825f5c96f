/* The profiler's options, which come through the environment. */
#ifndef MPI_PROFILE_SETTINGS_H
#define MPI_PROFILE_SETTINGS_H

#include <limits.h>

#include "mpi/job/limits.h"

/* If the ranks have joined, all use rank 0's settings. */
struct profile_settings {
    char job[64]; /* names this run */
    char output[PATH_MAX];
    char timeline[PATH_MAX]; /* empty for none */
    char label[PROFILE_MAX_LABEL + 1];
    int64_t timeline_events;
    int64_t depth;
    bool is_quiet;
    bool starts_paused;
};

/* If a value is bad or a file cannot be written, prints a warning and uses a default. */
void profile_read_settings(struct profile_settings *settings, int ranks);

#endif
