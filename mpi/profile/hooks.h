/* The path that every call takes through the profiler, which hands its event to each collector.
 * mpi/interpose/wrapper.h lists these functions. Inlined in the wrappers, they are 4 ns quicker,
 * and the compiler drops all that the call has no use for, as long as the event's address goes
 * nowhere. */
#ifndef MPI_PROFILE_HOOKS_H
#define MPI_PROFILE_HOOKS_H

#include "mpi/profile/fatal.h"
#include "mpi/profile/life.h"
#include "mpi/profile/matching.h"
#include "mpi/profile/sampler.h"
#include "mpi/profile/timeline.h"
#include "opal/clock/fast.h"

/* Two polls this close together have no work between them, and the gap counts as polling. */
static constexpr int64_t PROFILE_TIGHT_POLLS_NS = 300;

struct tool_call {
    struct event event;
    struct profile_thread *thread; /* null if the profiler is not running */
    struct profile_site *site;     /* null if the call is not being recorded */
};

OPAL_INLINE void tool_enter(struct tool_call *call, const char *name)
{
    struct profile_thread *thread = profile_own_thread;
    struct profile_site *site = OPAL_LIKELY(thread != nullptr && profile_is_recording())
                                    ? profile_sites_recall(&thread->sites, name, call->event.caller)
                                    : nullptr;
    call->site = site;
    if (OPAL_UNLIKELY(site == nullptr)) {
        /* A paused rank still knows where it is, and goes on numbering its posts. */
        site = profile_find_site(name, call->event.caller);
        thread = site != nullptr ? profile_own_thread : nullptr;
        call->site = profile_is_recording() ? site : nullptr;
    }
    call->thread = thread;
    call->event.start_ns = call->event.end_ns = (int64_t)opal_clock_ns_relaxed(profile.clock);
    if (OPAL_LIKELY(site != nullptr)) {
        struct profile_path *path = &site->own;
        if (OPAL_UNLIKELY(call->event.start_ns >= thread->paths.due_ns)) {
            path = profile_paths_take(&thread->paths, site, call->event.start_ns);
            call->event.start_ns = call->event.end_ns = (int64_t)wtime_ns_relaxed();
        }
        call->event.memo = &site->aim.memo;
        OPAL_STORE(thread->inside_since_ns, call->event.start_ns);
        OPAL_STORE(thread->inside, path);
    }
}

OPAL_INLINE void tool_forward(struct tool_call *call)
{
    struct event *event = &call->event;
    if (OPAL_UNLIKELY(call->thread == nullptr)) {
        return;
    }
    if (event->is_poll && event->start_ns - call->thread->polled_ns < PROFILE_TIGHT_POLLS_NS) {
        event->start_ns = call->thread->polled_ns;
    }
    profile_take_aim(event);
    profile_match_prepare(call->thread, event);
}

/* Restarts the call's timer, since the calls that its callbacks made have counted their own time.
 * It still counts as a call, and as a post. */
OPAL_INLINE void tool_disown(struct tool_call *call)
{
    call->event.start_ns = (int64_t)wtime_ns();
}

OPAL_INLINE void tool_return(struct tool_call *call)
{
    struct event *event = &call->event;
    if (OPAL_UNLIKELY(profile_timeline_is_on)) {
        /* Ordered, so that no call is shown ending before the message that ended it was sent. */
        event->end_ns = (int64_t)wtime_ns();
        profile_timeline_add(call->site, event->start_ns, event->end_ns);
    } else {
        event->end_ns = (int64_t)opal_clock_ns_relaxed(profile.clock);
    }
    if (OPAL_LIKELY(call->site != nullptr)) {
        profile_add_time(call->thread, call->site, OPAL_MAX(event->end_ns - event->start_ns, 0));
    }
}

OPAL_INLINE enum profile_ending profile_ending_of(const struct event *event)
{
    if (event->found_nothing) {
        return PROFILE_FOUND_NOTHING;
    }
    return event->partners == EVENT_COMPLETES || event->receive.exists
               ? PROFILE_FOUND_WHAT_POLLS_SEEK
               : PROFILE_OTHER_ENDING;
}

OPAL_INLINE void profile_take_partners(struct tool_call *call)
{
    struct event *event = &call->event;
    struct profile_thread *thread = call->thread;
    /* A loop may go on polling requests that it has completed. */
    if (event->is_poll && event->partners == EVENT_COMPLETES && !event->found_nothing) {
        event->found_nothing =
            event->done_count == 0 || (thread->requests.count == 1 &&
                                       thread->requests.items[0] == (uintptr_t)MPI_REQUEST_NULL);
    }
    const bool is_due = event->end_ns >= thread->next_instant_ns;
    const bool may_have_waited = event_may_have_waited(event);
    const bool wants_needs =
        is_due || (may_have_waited && !event->found_nothing && thread->has_open_stays);
    thread->polled_ns = event->is_poll ? event->end_ns : -PROFILE_TIGHT_POLLS_NS;
    if (!event->found_nothing) {
        OPAL_STORE(thread->progress_ns, event->end_ns);
        profile_match(thread, event, wants_needs, call->site);
    }
    if (OPAL_UNLIKELY(wants_needs)) {
        profile_snapshots_call(thread, profile_site_of(event), call->site != nullptr,
                               event->start_ns, event->end_ns, profile_ending_of(event));
    }
    if (may_have_waited && OPAL_LIKELY(call->site != nullptr)) {
        OPAL_STORE(call->site->may_wait, true);
    }
    /* Ranks tend to leave such calls together, so the keepers of parent and child can meet. */
    if (may_have_waited && OPAL_UNLIKELY(event->end_ns >= OPAL_LOAD(profile_keeper.due_ns))) {
        sync_keeper_attend(&profile_keeper);
    }
}

OPAL_INLINE void tool_succeed(struct tool_call *call)
{
    const struct event *event = &call->event;
    if (OPAL_UNLIKELY(call->thread == nullptr)) {
        return;
    }
    if (event->frees_comm) {
        comm_was_freed(event->comm, event->start_ns, profile.is_shared);
    }
    profile_take_partners(call);
    if (event->bytes >= 0 && call->site != nullptr) {
        profile_site_add_bytes(call->site, event->bytes);
        if (event->send.exists && call->site->aim.receiver >= 0) {
            profile_peers_add(&call->thread->peers, &call->site->last_peer,
                              call->site->aim.receiver, event->bytes);
        }
    }
}

OPAL_INLINE void tool_leave(const struct tool_call *call)
{
    const struct event *event = &call->event;
    if (OPAL_UNLIKELY(call->thread == nullptr)) {
        return;
    }
    struct profile_thread *thread = call->thread;
    if (OPAL_UNLIKELY(!event->has_succeeded)) {
        thread->has_unknown_needs = true;
        OPAL_STORE(thread->progress_ns, event->end_ns);
        profile_snapshots_call(thread, profile_site_of(event), call->site != nullptr,
                               event->start_ns, event->end_ns, PROFILE_OTHER_ENDING);
    }
    if (sampler_has_news(thread->ring)) {
        sampler_drain();
    }
    OPAL_STORE(thread->last, OPAL_LOAD(thread->inside));
    OPAL_STORE(thread->inside, nullptr);
}

#define tool_abort() profile_save_last_words("MPI_Abort")

#endif
