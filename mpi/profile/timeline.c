/* Calls and regions on the global clock, in the Trace Event format. */
#include <stdlib.h>

#include "mpi/profile/state.h"
#include "opal/base/arithmetic.h"
#include "opal/process/runtime.h"
#include "opal/text/output.h"
#include "opal/text/writer.h"

struct event {
    const char *_Atomic name; /* set last */
    int64_t start_ns;
    int64_t end_ns;
    int thread;
    bool is_region;
};

static struct event *events;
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
        profile.has_timeline = true;
        atomic_store(&wtime_runtime()->regions->observer, add_region);
    }
}

static int64_t global_ns(int64_t stamp_ns, int64_t *error_ns)
{
    if (!profile.is_joined) {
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
    opal_put_count(out, "pid", profile.rank);
    opal_put_count(out, "tid", thread);
}

/* The rank's label comes last, once its error is known. */
static void write_events(void *unused, FILE *stream)
{
    (void)unused;
    struct opal_writer out = {.stream = stream};
    const int64_t count = OPAL_MIN(atomic_load(&taken), profile.settings.timeline_events);
    int64_t error_ns = 0;
    for (const struct event *event = events; event < events + count; event++) {
        const char *name = atomic_load(&event->name);
        if (name != NULL) {
            const int64_t start_ns = global_ns(event->start_ns, &error_ns);
            const int64_t end_ns = global_ns(event->end_ns, &error_ns);
            begin_event(&out, "X", name, event->thread);
            opal_put_text(&out, "cat", event->is_region ? "region" : "mpi");
            opal_put_decimal(&out, "ts", start_ns, 3);
            opal_put_decimal(&out, "dur", OPAL_MAX(end_ns - start_ns, 0), 3);
            opal_put(&out, "}");
        }
    }
    if (atomic_load(&dropped) > 0) {
        begin_event(&out, "i", "the timeline is full: events are left out from here on", 0);
        opal_put_decimal(&out, "ts", global_ns(atomic_load(&first_dropped_ns), &error_ns), 3);
        opal_put(&out, "}");
    }
    char label[sizeof profile.host + 32];
    snprintf(label, sizeof label, "rank %d on %s", profile.rank, profile.host);
    begin_event(&out, "M", "process_name", 0);
    opal_put_open(&out, "args", "{");
    opal_put_text(&out, "name", label);
    opal_put_count(&out, "left_out", atomic_load(&dropped));
    if (profile.is_joined) {
        opal_put_seconds(&out, "clock_error_s", error_ns);
    }
    opal_put(&out, "}}");
    opal_writer_flush(&out);
}

struct file {
    struct opal_output output;
    int error;
    const char *separator;
};

static void append_events(void *context, int rank, const char *text, size_t size)
{
    (void)size;
    struct file *file = context;
    if (text == NULL) {
        interpose_say("there was no memory for rank %d's part of the timeline", rank);
    } else if (file->error == 0) {
        fprintf(file->output.stream, "%s%s", file->separator, text);
        file->separator = ",\n";
    }
}

static void write_file(const char *path, int64_t left_out)
{
    struct file file = {.separator = "\n"};
    file.error = opal_output_open(&file.output, path);
    if (file.error == 0) {
        fprintf(file.output.stream, "{\"traceEvents\":[");
    }
    sync_pass_text(profile.rank, write_events, append_events, &file);
    for (int rank = 1; profile.is_joined && rank < profile.size; rank++) {
        sync_take_text(rank, profile.world.wire, append_events, &file);
    }
    if (file.error == 0) {
        fprintf(file.output.stream,
                "\n],\n\"displayTimeUnit\":\"ns\",\"format\":1,\"kind\":\"timeline\","
                "\"global_clock\":%s,\"left_out\":%lld}\n",
                profile.is_joined ? "true" : "false", (long long)left_out);
        file.error = opal_output_commit(&file.output);
    }
    if (file.error != 0) {
        interpose_say("cannot write %s: %s", path, strerror(file.error));
    } else if (left_out > 0) {
        interpose_say("the timeline in %s leaves out %lld events; --timeline-events makes room",
                      path, (long long)left_out);
    } else {
        interpose_say("the timeline is in %s", path);
    }
}

void profile_timeline_end(void)
{
    int64_t left_out = atomic_load(&dropped);
    char own_path[sizeof profile.part_path];
    if (!profile.has_timeline) {
        return;
    }
    if (!profile.is_joined) {
        profile_own_path(own_path, sizeof own_path, profile.settings.timeline);
        write_file(own_path, left_out);
        return;
    }
    sync_allreduce(&left_out, 1, MPI_INT64_T, MPI_SUM, profile.world.comm, true);
    if (profile.rank == 0) {
        write_file(profile.settings.timeline, left_out);
    } else {
        sync_give_text(0, profile.world.wire, write_events, NULL);
    }
}
