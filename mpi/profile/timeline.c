#include "mpi/profile/timeline.h"

#include <stdlib.h>

#include "mpi/profile/lead.h"
#include "mpi/profile/process.h"
#include "mpi/profile/thread.h"

struct span {
    const char *_Atomic name; /* set last */
    int64_t start_ns;
    int64_t end_ns;
    int thread;
    bool is_region;
};

bool profile_timeline_is_on;

static struct span *events;
static char label[sizeof profile.host + 32];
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
    thread = thread != 0 || lead_is_this_thread ? thread : atomic_fetch_add(&threads, 1) + 1;
    events[index].start_ns = start_ns;
    events[index].end_ns = end_ns;
    events[index].thread = thread;
    events[index].is_region = is_region;
    atomic_store_explicit(&events[index].name, name, memory_order_release);
}

void profile_timeline_add(const char *name, int64_t start_ns, int64_t end_ns)
{
    add(name, start_ns, end_ns, false);
}

void profile_timeline_add_region(const char *name, int64_t start_ns, int64_t end_ns)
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
        snprintf(label, sizeof label, "rank %d on %s", profile.place.rank, profile.host.text);
        profile_timeline_is_on = true;
    }
}

int64_t profile_timeline_left_out(void)
{
    return atomic_load(&dropped);
}

/* A region may have begun before MPI, and so before the global clock's zero. */
static int64_t global_ns(struct timeline_writing *writing, int64_t stamp_ns)
{
    if (writing->clock == NULL) {
        return stamp_ns;
    }
    const struct sync_time time =
        sync_convert(writing->clock, OPAL_MAX(stamp_ns, profile.began_ns));
    writing->error_ns = OPAL_MAX(writing->error_ns, sync_time_error_ns(time));
    return stamp_ns < profile.began_ns ? 0 : OPAL_MAX(time.likely_ns, 0);
}

static void begin_event(struct opal_writer *out, const char *phase, const char *name, int thread)
{
    opal_put_open(out, NULL, "{");
    opal_put_text(out, "ph", phase);
    opal_put_text(out, "name", name);
    opal_put_count(out, "pid", profile.place.rank);
    opal_put_count(out, "tid", thread);
}

static void put_span(struct timeline_writing *writing, const char *name, const struct span *span)
{
    const int64_t start_ns = global_ns(writing, span->start_ns);
    const int64_t end_ns = global_ns(writing, span->end_ns);
    begin_event(writing->out, "X", name, span->thread);
    opal_put_text(writing->out, "cat", span->is_region ? "region" : "mpi");
    opal_put_decimal(writing->out, "ts", start_ns, 3);
    opal_put_decimal(writing->out, "dur", OPAL_MAX(end_ns - start_ns, 0), 3);
    opal_put(writing->out, "}");
}

void profile_timeline_put_events(struct timeline_writing *writing)
{
    const int64_t count = OPAL_MIN(atomic_load(&taken), profile.settings.timeline_events);
    for (; writing->written < count; writing->written++) {
        const char *name = atomic_load(&events[writing->written].name);
        if (name != NULL) {
            put_span(writing, name, &events[writing->written]);
        }
    }
}

void profile_timeline_put_unfinished(struct timeline_writing *writing)
{
    const int64_t now_ns = (int64_t)wtime_ns();
    const struct profile_thread *thread = profile_lead.thread;
    const struct profile_path *call = thread != NULL ? OPAL_LOAD(thread->inside) : NULL;
    if (call != NULL) {
        put_span(writing, call->site->name,
                 &(struct span){.start_ns = OPAL_LOAD(thread->inside_since_ns), .end_ns = now_ns});
    }
    for (const struct opal_region *region =
             profile_lead.regions != NULL ? profile_lead.regions->current : NULL;
         region != NULL && lead_start_of(region) >= 0; region = region->parent) {
        put_span(
            writing, region->name,
            &(struct span){.start_ns = lead_start_of(region), .end_ns = now_ns, .is_region = true});
    }
}

void profile_timeline_put_label(struct timeline_writing *writing)
{
    struct opal_writer *out = writing->out;
    if (atomic_load(&dropped) > 0) {
        begin_event(out, "i", "the timeline is full: events are left out from here on", 0);
        opal_put_decimal(out, "ts", global_ns(writing, atomic_load(&first_dropped_ns)), 3);
        opal_put(out, "}");
    }
    begin_event(out, "M", "process_name", 0);
    opal_put_open(out, "args", "{");
    opal_put_text(out, "name", label);
    opal_put_count(out, "left_out", atomic_load(&dropped));
    if (writing->clock != NULL) {
        opal_put_seconds(out, "clock_error_s", writing->error_ns);
    }
    opal_put(out, "}}");
}
