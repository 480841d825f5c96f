#include "mpi/profile/timeline.h"

#include <stdlib.h>

#include "mpi/job/gather.h"
#include "mpi/job/say.h"
#include "mpi/profile/process.h"
#include "opal/process/runtime.h"
#include "opal/region/tree.h"
#include "opal/text/output.h"

struct span {
    const char *_Atomic name; /* set last */
    int64_t start_ns;
    int64_t end_ns;
    int thread;
    bool is_region;
};

bool profile_timeline_is_on;

static struct span *events;
static _Atomic int64_t taken;
static _Atomic int64_t dropped;
static _Atomic int64_t first_dropped_ns;

/* Regions are recorded as they end, so the outermost come last. A tenth of the room is theirs. */
static void add(const char *name, int64_t start_ns, int64_t end_ns, bool is_region)
{
    static _Atomic int threads;
    static OPAL_THREAD_LOCAL int thread;
    const int64_t room = profile.settings.timeline_events;
    const int64_t index = OPAL_LOAD(taken) < (is_region ? room : room - room / 10)
                              ? atomic_fetch_add(&taken, 1)
                              : room;
    if (index >= room) {
        if (atomic_fetch_add(&dropped, 1) == 0) {
            atomic_store(&first_dropped_ns, start_ns);
        }
        return;
    }
    thread = thread != 0 ? thread : atomic_fetch_add(&threads, 1) + 1;
    events[index].start_ns = start_ns;
    events[index].end_ns = end_ns;
    events[index].thread = thread - 1;
    events[index].is_region = is_region;
    atomic_store_explicit(&events[index].name, name, memory_order_release);
}

void profile_timeline_add(const char *name, int64_t start_ns, int64_t end_ns)
{
    add(name, start_ns, end_ns, false);
}

static void add_region(const char *name, int64_t start_ns, int64_t end_ns)
{
    if (OPAL_LOAD(profile.phase) == PROFILE_RECORDING) {
        add(name, start_ns, end_ns, true);
    }
}

void profile_timeline_begin(void)
{
    if (profile.settings.timeline[0] != '\0') {
        events = calloc((size_t)profile.settings.timeline_events, sizeof *events);
        profile.settings.timeline_events = events != NULL ? profile.settings.timeline_events : 0;
        profile_timeline_is_on = true;
        atomic_store(&wtime_runtime()->regions->observer, add_region);
    }
}

static int64_t global_ns(int64_t stamp_ns, int64_t *error_ns)
{
    if (!profile_is_joined()) {
        return stamp_ns;
    }
    const struct sync_time time = sync_convert(&profile.world, stamp_ns);
    *error_ns = OPAL_MAX(*error_ns, sync_time_error_ns(time));
    return time.likely_ns;
}

static void begin_event(struct opal_writer *out, const char *phase, const char *name, int thread)
{
    opal_put_open(out, NULL, "{");
    opal_put_text(out, "ph", phase);
    opal_put_text(out, "name", name);
    opal_put_count(out, "pid", profile.place.rank);
    opal_put_count(out, "tid", thread);
}

/* The rank's label comes last, once its error is known. */
static void write_events(struct opal_writer *out)
{
    /* Every rank but the first follows another's events. */
    out->last = profile_is_joined() && profile.place.rank > 0 ? '}' : '[';
    const int64_t count = OPAL_MIN(atomic_load(&taken), profile.settings.timeline_events);
    int64_t error_ns = 0;
    for (const struct span *event = events; event < events + count; event++) {
        const char *name = atomic_load(&event->name);
        if (name != NULL) {
            const int64_t start_ns = global_ns(event->start_ns, &error_ns);
            const int64_t end_ns = global_ns(event->end_ns, &error_ns);
            begin_event(out, "X", name, event->thread);
            opal_put_text(out, "cat", event->is_region ? "region" : "mpi");
            opal_put_decimal(out, "ts", start_ns, 3);
            opal_put_decimal(out, "dur", OPAL_MAX(end_ns - start_ns, 0), 3);
            opal_put(out, "}");
        }
    }
    if (atomic_load(&dropped) > 0) {
        begin_event(out, "i", "the timeline is full: events are left out from here on", 0);
        opal_put_decimal(out, "ts", global_ns(atomic_load(&first_dropped_ns), &error_ns), 3);
        opal_put(out, "}");
    }
    char label[sizeof profile.host + 32];
    snprintf(label, sizeof label, "rank %d on %s", profile.place.rank, profile.host.text);
    begin_event(out, "M", "process_name", 0);
    opal_put_open(out, "args", "{");
    opal_put_text(out, "name", label);
    opal_put_count(out, "left_out", atomic_load(&dropped));
    if (profile_is_joined()) {
        opal_put_seconds(out, "clock_error_s", error_ns);
    }
    opal_put(out, "}}");
}

static struct opal_output output; /* its stream is null if it could not be opened */

static void append_events(const char *bytes, size_t size)
{
    if (output.stream != NULL) {
        fwrite(bytes, 1, size, output.stream);
    }
}

static void write_file(const char *path, int64_t left_out)
{
    int error = opal_output_open(&output, path);
    if (error == 0) {
        fputs("{\"traceEvents\":[\n", output.stream);
    } else {
        output.stream = NULL;
    }
    job_gather_text(&profile.place, write_events, append_events);
    if (error == 0) {
        fprintf(output.stream,
                "\n],\n\"displayTimeUnit\":\"ns\",\"format\":1,\"kind\":\"timeline\","
                "\"global_clock\":%s,\"left_out\":%lld}\n",
                profile_is_joined() ? "true" : "false", (long long)left_out);
        error = opal_output_commit(&output);
    }
    if (error != 0) {
        job_say("cannot write %s: %s", path, strerror(error));
    } else if (left_out > 0) {
        job_say("the timeline in %s leaves out %lld events; --timeline-events makes room", path,
                (long long)left_out);
    } else if (!profile.settings.is_quiet) {
        job_say("the timeline is in %s", path);
    }
}

void profile_timeline_end(void)
{
    static char own_path[sizeof profile.part_path];
    int64_t left_out = atomic_load(&dropped);
    struct job_shield shield;
    if (!profile_timeline_is_on) {
        return;
    }
    if (profile_is_joined()) {
        sync_allreduce(&left_out, 1, MPI_INT64_T, MPI_SUM, profile.place.comm, true);
    }
    profile_own_path(own_path, sizeof own_path, profile.settings.timeline);
    job_raise_shield(&shield);
    if (!profile_is_joined()) {
        write_file(own_path, left_out);
    } else if (profile.place.rank == 0) {
        write_file(profile.settings.timeline, left_out);
    } else {
        job_gather_text(&profile.place, write_events, NULL);
    }
    job_lower_shield(&shield);
}
