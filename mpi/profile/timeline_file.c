#include "mpi/profile/timeline_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "mpi/job/say.h"
#include "mpi/profile/message_ends.h"
#include "mpi/profile/process.h"
#include "mpi/profile/reporter.h"
#include "mpi/profile/snapshots.h"
#include "mpi/profile/timeline.h"

static struct {
    char path[sizeof profile.part_path];
    struct opal_writer out;
    struct timeline_writing writing;
    off_t events_end; /* 0 until the file exists. What follows is written anew each time */
    char last;        /* the character before that */
    wtime_sync clock;
} own;

void timeline_file_prepare(void)
{
    profile_own_path(own.path, sizeof own.path, profile.settings.timeline, "");
}

const char *timeline_file_of_rank(void)
{
    return own.events_end > 0 ? own.path : nullptr;
}

/* Only the new events are written, so the cost does not grow with the number of saves. */
void timeline_file_catch_up(void)
{
    if (!profile_timeline_is_on ||
        (profile_is_joined() && !profile_snapshots_copy_model(&own.clock.model))) {
        return;
    }
    own.clock.origin_ns = profile.world.origin_ns;
    own.clock.step_ns = profile.world.step_ns;
    own.out.file = open(own.path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (own.out.file < 0) {
        return;
    }
    struct timeline_writing writing = own.writing;
    writing.out = &own.out;
    writing.clock = profile_is_joined() ? &own.clock : nullptr;
    own.out.failed = lseek(own.out.file, own.events_end, SEEK_SET) < 0;
    opal_put(&own.out, own.events_end == 0 ? TRACE_OPENING : "");
    own.out.last = own.events_end == 0 ? '[' : own.last;
    profile_timeline_put_events(&writing);
    if (opal_writer_flush(&own.out)) {
        own.writing = writing;
        own.events_end = lseek(own.out.file, 0, SEEK_CUR);
        own.last = own.out.last;
    }
    profile_timeline_put_unfinished(&writing);
    profile_timeline_put_label(&writing);
    trace_put_closing(&own.out, profile_timeline_left_out(), profile_is_joined(), false);
    own.out.failed |= ftruncate(own.out.file, lseek(own.out.file, 0, SEEK_CUR)) != 0;
    close(own.out.file);
}

/* The reporter takes the names of the sites from the rank's figures. */
static void put_rank(struct opal_writer *out)
{
    struct timeline_writing writing = {.out = out,
                                       .clock = profile_is_joined() ? &profile.world : nullptr,
                                       .is_for_reporter = true};
    reporter_put_figures(out);
    profile_timeline_put_events(&writing);
    profile_timeline_put_unfinished(&writing);
    profile_timeline_put_messages(out);
    message_ends_put_totals(out);
    profile_timeline_put_label(&writing);
}

void timeline_file_finish(void)
{
    const char *failure = nullptr;
    if (!profile_timeline_is_on) {
        return;
    }
    const char *path = profile_is_joined() ? profile.settings.timeline : own.path;
    if (!reporter_run("timeline", path, put_rank, &failure)) {
        struct job_shield shield;
        job_raise_shield(&shield);
        timeline_file_catch_up();
        job_lower_shield(&shield);
        if (failure != nullptr) {
            job_say("%s, so each rank leaves its own timeline, such as %s", failure, own.path);
        }
        return;
    }
    if (profile_is_joined() && own.events_end > 0) {
        unlink(own.path);
    }
    own.events_end = 0;
    own.writing = (struct timeline_writing){};
}
