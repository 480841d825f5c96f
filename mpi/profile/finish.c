/* The profiler's end: the ranks' figures go through rank 0 to the reporter. */
#include "mpi/interpose/comm.h"
#include "mpi/interpose/life.h"
#include "mpi/job/reserve.h"
#include "mpi/job/say.h"
#include "mpi/profile/fatal.h"
#include "mpi/profile/life.h"
#include "mpi/profile/process.h"
#include "mpi/profile/reporter.h"
#include "mpi/profile/sampler.h"
#include "mpi/profile/saving.h"
#include "mpi/profile/timeline_file.h"
#include "mpi/profile/waits.h"
#include "mpi/profile/watcher.h"

static const struct profile_occasion finalizing = {.ended = "MPI_Finalize"};

/* If the reporter fails, each rank saves its own figures, which takes no memory. */
static void report(void)
{
    const char *path = profile_is_joined() ? profile.settings.output : profile.part_path;
    const char *failure = nullptr;
    const bool has_failed = !reporter_run("profile", path, reporter_put_figures, &failure);
    const bool is_saved = has_failed && saving_save(finalizing, SAVING_AT_THE_END);
    if (!has_failed && profile_is_joined()) {
        saving_tidy_up();
    }
    if (failure != nullptr && is_saved) {
        job_say("%s, so each rank leaves a file for 'wtime report', such as %s", failure,
                profile.part_path);
    } else if (failure != nullptr) {
        job_say("%s, and %s cannot be written: the profile is lost", failure, profile.part_path);
    }
}

void tool_end(const void *caller, bool is_early)
{
    if (!profile_is_running()) {
        return;
    }
    reserve_release();
    profile_wait_for_all(caller);
    watcher_stop();
    sampler_end();
    profile_pause();
    if (profile_is_joined()) {
        profile_analyse_waits();
    }
    atomic_store(&profile.phase, PROFILE_ENDED);
    comms_end();
    profile_release_signals();
    report();
    timeline_file_finish();
    if (is_early && profile.place.rank == 0) {
        job_say("a session is still open at MPI_Finalize; its later calls are not in the profile");
    }
}
