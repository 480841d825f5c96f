/* What all the profiler's collectors know of the process that they are in. */
#ifndef MPI_PROFILE_PROCESS_H
#define MPI_PROFILE_PROCESS_H

#include <sys/types.h>

#include "mpi/job/facts.h"
#include "mpi/job/join.h"
#include "mpi/profile/settings.h"
#include "mpi/sync/sync.h"

enum profile_phase {
    PROFILE_NOT_BEGUN,
    PROFILE_RECORDING,
    PROFILE_PAUSED,
    PROFILE_ENDED,
};

struct profile_process {
    _Atomic enum profile_phase phase;
    _Atomic bool is_finalizing;
    struct opal_clock *clock;
    struct job_place place;
    pid_t pid;
    wtime_stopwatch lifetime; /* stopped while paused */
    _Atomic int64_t exchange_ns;
    _Atomic int64_t unanalysed_calls;
    _Atomic int64_t clock_error_ns; /* the largest bound of any arrival */
    struct job_text host;
    struct job_text binding;
    char part_path[PATH_MAX + 64];
    struct profile_settings settings;
    wtime_sync world; /* only if the ranks have joined */
};

extern OPAL_HIDDEN struct profile_process profile;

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

/* Stores the path of this rank's own copy of a job-wide file. */
void profile_own_path(char *path, size_t size, const char *job_path);

#endif
