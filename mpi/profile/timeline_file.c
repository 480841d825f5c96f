#include "mpi/profile/timeline_file.h"

#include <fcntl.h>
#include <unistd.h>

#include "mpi/job/gather.h"
#include "mpi/job/say.h"
#include "mpi/profile/process.h"
#include "mpi/profile/snapshots.h"
#include "mpi/profile/timeline.h"
#include "opal/text/output.h"

#define OPENING "{\"traceEvents\":[\n"

static struct {
    char path[sizeof profile.part_path];
    struct opal_writer out;
    struct timeline_writing writing;
    off_t events_end; /* 0 until the file exists. What follows is written anew each time */
    char last;        /* the character before that */
    wtime_sync clock;
} own;

static struct opal_output output; /* its stream is null if it could not be opened */

void timeline_file_prepare(void)
{
    profile_own_path(own.path, sizeof own.path, profile.settings.timeline, "");
}

const char *timeline_file_of_rank(void)
{
    return own.events_end > 0 ? own.path : NULL;
}

static void put_closing(struct opal_writer *out, int64_t left_out, bool is_complete)
{
    opal_put(out, "\n]");
    opal_put_text(out, "displayTimeUnit", "ns");
    opal_put_count(out, "format", 1);
    opal_put_text(out, "kind", "timeline");
    opal_put_flag(out, "global_clock", profile_is_joined());
    opal_put_flag(out, "complete", is_complete);
    opal_put_count(out, "left_out", left_out);
    opal_put(out, "}\n");
    opal_writer_flush(out);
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
    writing.clock = profile_is_joined() ? &own.clock : NULL;
    own.out.failed = lseek(own.out.file, own.events_end, SEEK_SET) < 0;
    opal_put(&own.out, own.events_end == 0 ? OPENING : "");
    own.out.last = own.events_end == 0 ? '[' : own.last;
    profile_timeline_put_events(&writing);
    if (opal_writer_flush(&own.out)) {
        own.writing = writing;
        own.events_end = lseek(own.out.file, 0, SEEK_CUR);
        own.last = own.out.last;
    }
    profile_timeline_put_unfinished(&writing);
    profile_timeline_put_label(&writing);
    put_closing(&own.out, profile_timeline_left_out(), false);
    own.out.failed |= ftruncate(own.out.file, lseek(own.out.file, 0, SEEK_CUR)) != 0;
    close(own.out.file);
}

static void put_rank(struct opal_writer *out)
{
    struct timeline_writing writing = {.out = out,
                                       .clock = profile_is_joined() ? &profile.world : NULL};
    /* Every rank but the first follows another's events. */
    out->last = profile_is_joined() && profile.place.rank > 0 ? '}' : '[';
    profile_timeline_put_events(&writing);
    profile_timeline_put_unfinished(&writing);
    profile_timeline_put_label(&writing);
}

static void append(const char *bytes, size_t size)
{
    if (output.stream != NULL) {
        fwrite(bytes, 1, size, output.stream);
    }
}

static void write_file(const char *path, int64_t left_out)
{
    static struct opal_writer closing = {.sink = append};
    int error = opal_output_open(&output, path);
    output.stream = error == 0 ? output.stream : NULL;
    append(OPENING, strlen(OPENING));
    job_gather_text(&profile.place, put_rank, append);
    put_closing(&closing, left_out, true);
    error = error == 0 ? opal_output_commit(&output) : error;
    if (error != 0) {
        job_say("cannot write %s: %s", path, strerror(error));
    } else if (left_out > 0) {
        job_say("the timeline in %s leaves out %lld events; --timeline-events makes room", path,
                (long long)left_out);
    } else if (!profile.settings.is_quiet) {
        job_say("the timeline is in %s", path);
    }
}

void timeline_file_finish(void)
{
    int64_t left_out = profile_timeline_left_out();
    struct job_shield shield;
    if (!profile_timeline_is_on) {
        return;
    }
    if (profile_is_joined()) {
        sync_allreduce(&left_out, 1, MPI_INT64_T, MPI_SUM, profile.place.comm, true);
    }
    job_raise_shield(&shield);
    if (!profile_is_joined()) {
        write_file(own.path, left_out);
    } else if (profile.place.rank == 0) {
        write_file(profile.settings.timeline, left_out);
    } else {
        job_gather_text(&profile.place, put_rank, NULL);
    }
    job_lower_shield(&shield);
    if (profile_is_joined() && own.events_end > 0) {
        unlink(own.path);
    }
    own.events_end = 0;
    own.writing = (struct timeline_writing){0};
}
