/* The state of the process that all the profiler's collectors share. */
#ifndef MPI_PROFILE_PROCESS_H
#define MPI_PROFILE_PROCESS_H

#include <sys/types.h>

#include "mpi/job/facts.h"
#include "mpi/job/join.h"
#include "mpi/profile/settings.h"
#include "mpi/sync/keeper.h"

enum profile_phase {
    PROFILE_NOT_BEGUN,
    PROFILE_RECORDING,
    PROFILE_PAUSED,
    PROFILE_ENDED,
};

struct profile_process {
    _Atomic enum profile_phase phase;
    bool is_shared; /* threads may be in MPI at once */
    struct opal_clock *clock;
    struct job_place place;
    pid_t pid;
    int64_t init_ns;
    int64_t began_ns; /* of the run, by wtime_ns */
    struct job_text host;
    struct job_text binding;
    char part_path[PATH_MAX + 64];
    char later_path[PATH_MAX + 64]; /* for figures saved after MPI_Pcontrol has written part_path */
    struct profile_settings settings;
    wtime_sync world; /* only if the ranks have joined */
};

extern OPAL_HIDDEN struct profile_process profile;
extern OPAL_HIDDEN struct sync_keeper profile_keeper;

static inline bool profile_is_joined(void)
{
    return profile.place.comm != MPI_COMM_NULL;
}

static inline bool profile_is_recording(void)
{
    return atomic_load_explicit(&profile.phase, memory_order_acquire) == PROFILE_RECORDING;
}

/* Recording, or paused. */
static inline bool profile_is_running(void)
{
    const enum profile_phase phase = atomic_load(&profile.phase);
    return phase == PROFILE_RECORDING || phase == PROFILE_PAUSED;
}

/* Stores the path of this rank's own copy of a job-wide file. The infix comes before ".rank". */
void profile_own_path(char *path, size_t size, const char *job_path, const char *infix);

#endif
