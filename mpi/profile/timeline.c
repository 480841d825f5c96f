#include "mpi/profile/timeline.h"

#include <stdlib.h>

#include "mpi/profile/lead.h"
#include "mpi/profile/process.h"
#include "mpi/profile/thread.h"

enum {
    MESSAGES_FOR_AN_EVENT = 2
};

struct event_slot {
    const char *_Atomic name; /* set last, once the span can be read */
    struct trace_span span;
};

bool profile_timeline_is_on;

static struct event_slot *events;
static struct trace_message *messages;
static char label[sizeof profile.host + 32];
static _Atomic int64_t taken;
static _Atomic int64_t messages_taken;
static _Atomic int64_t dropped;
static _Atomic int64_t first_dropped_ns;
static OPAL_THREAD_LOCAL struct trace_span *last_call; /* null if it is not in the timeline */

int64_t profile_timeline_room_for_messages(void)
{
    return MESSAGES_FOR_AN_EVENT * profile.settings.timeline_events;
}

/* Regions are recorded as they end, so the outermost come last. A tenth of the room is theirs. */
static int64_t room_for(bool is_region)
{
    const int64_t room = profile.settings.timeline_events;
    if (is_region) {
        return room;
    }
    return OPAL_LOAD(messages_taken) < profile_timeline_room_for_messages() ? room - room / 10 : 0;
}

/* Returns null if there is no room. */
static struct trace_span *add(const char *name, int32_t site, int64_t start_ns, int64_t end_ns)
{
    static _Atomic int threads;
    static OPAL_THREAD_LOCAL int thread;
    const int64_t room = profile.settings.timeline_events;
    const int64_t index =
        OPAL_LOAD(taken) < room_for(site < 0) ? atomic_fetch_add(&taken, 1) : room;
    if (index >= room) {
        if (atomic_fetch_add(&dropped, 1) == 0) {
            atomic_store(&first_dropped_ns, start_ns);
        }
        return nullptr;
    }
    thread = thread != 0 || lead_is_this_thread ? thread : atomic_fetch_add(&threads, 1) + 1;
    events[index].span = (struct trace_span){.start_ns = start_ns,
                                             .end_ns = end_ns,
                                             .bytes = -1,
                                             .index = (int32_t)index,
                                             .site = site,
                                             .root = -1,
                                             .thread = thread};
    atomic_store_explicit(&events[index].name, name, memory_order_release);
    return &events[index].span;
}

void profile_timeline_add(const struct profile_site *site, int64_t start_ns, int64_t end_ns)
{
    last_call =
        site != nullptr ? add(site->name, (int32_t)site->own.id, start_ns, end_ns) : nullptr;
}

void profile_timeline_describe(int64_t bytes, int root)
{
    if (last_call != nullptr && bytes >= 0) {
        last_call->bytes = OPAL_MAX(last_call->bytes, 0) + bytes;
    }
    if (last_call != nullptr) {
        last_call->root = root;
    }
}

bool profile_timeline_add_message(struct trace_message message)
{
    const int64_t index = last_call != nullptr ? atomic_fetch_add(&messages_taken, 1) : INT64_MAX;
    if (index < profile_timeline_room_for_messages()) {
        message.span = last_call->index;
        messages[index] = message;
        return true;
    }
    return false;
}

void profile_timeline_add_region(const char *name, int64_t start_ns, int64_t end_ns)
{
    if (OPAL_LOAD(profile.phase) == PROFILE_RECORDING) {
        add(name, -1, start_ns, end_ns);
    }
}

void profile_timeline_begin(void)
{
    if (profile.settings.timeline[0] != '\0') {
        events = calloc((size_t)profile.settings.timeline_events, sizeof *events);
        messages = calloc((size_t)profile_timeline_room_for_messages(), sizeof *messages);
        if (events == nullptr || messages == nullptr) {
            profile.settings.timeline_events = 0;
        }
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
    if (writing->clock == nullptr) {
        return stamp_ns;
    }
    const struct sync_time time =
        sync_convert(writing->clock, OPAL_MAX(stamp_ns, profile.began_ns));
    writing->error_ns = OPAL_MAX(writing->error_ns, sync_time_error_ns(time));
    return stamp_ns < profile.began_ns ? 0 : OPAL_MAX(time.likely_ns, 0);
}

static void put_span(struct timeline_writing *writing, const char *name, struct trace_span span)
{
    const int64_t end_ns = global_ns(writing, span.end_ns);
    span.start_ns = global_ns(writing, span.start_ns);
    span.end_ns = OPAL_MAX(end_ns, span.start_ns);
    if (writing->is_for_reporter) {
        trace_put_record(writing->out, TRACE_SPAN, &span, sizeof span, name);
    } else {
        trace_begin_span(writing->out, name, profile.place.rank, &span);
        opal_put(writing->out, "}}");
    }
}

void profile_timeline_put_events(struct timeline_writing *writing)
{
    const int64_t count = OPAL_MIN(atomic_load(&taken), profile.settings.timeline_events);
    for (; writing->written < count; writing->written++) {
        const char *name = atomic_load(&events[writing->written].name);
        if (name != nullptr) {
            put_span(writing, name, events[writing->written].span);
        }
    }
}

void profile_timeline_put_messages(struct opal_writer *out)
{
    for (int64_t i = 0;
         i < OPAL_MIN(atomic_load(&messages_taken), profile_timeline_room_for_messages()); i++) {
        trace_put_record(out, TRACE_MESSAGE, &messages[i], sizeof messages[i], nullptr);
    }
}

void profile_timeline_put_unfinished(struct timeline_writing *writing)
{
    struct trace_span span = {.end_ns = (int64_t)wtime_ns(), .bytes = -1, .index = -1, .root = -1};
    const struct profile_thread *thread = profile_lead.thread;
    const struct profile_path *call = thread != nullptr ? OPAL_LOAD(thread->inside) : nullptr;
    if (call != nullptr) {
        span.start_ns = OPAL_LOAD(thread->inside_since_ns);
        span.site = (int32_t)call->site->own.id;
        put_span(writing, call->site->name, span);
    }
    span.site = -1;
    for (const struct opal_region *region =
             profile_lead.regions != nullptr ? profile_lead.regions->current : nullptr;
         region != nullptr && lead_start_of(region) >= 0; region = region->parent) {
        span.start_ns = lead_start_of(region);
        put_span(writing, region->name, span);
    }
}

void profile_timeline_put_label(struct timeline_writing *writing)
{
    struct trace_label own = {.left_out = atomic_load(&dropped)};
    own.full_at_ns = own.left_out > 0 ? global_ns(writing, atomic_load(&first_dropped_ns)) : 0;
    own.clock_error_ns = writing->clock != nullptr ? writing->error_ns : -1;
    if (writing->is_for_reporter) {
        trace_put_record(writing->out, TRACE_LABEL, &own, sizeof own, label);
    } else {
        trace_put_label(writing->out, label, profile.place.rank, &own);
    }
}
