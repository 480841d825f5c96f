/* The path that every call takes through the profiler, which hands its event to each collector.
 * mpi/interpose/wrapper.h lists these functions. Inlined in the wrappers, they are 4 ns quicker. */
#ifndef MPI_PROFILE_HOOKS_H
#define MPI_PROFILE_HOOKS_H

#include "mpi/profile/fatal.h"
#include "mpi/profile/life.h"
#include "mpi/profile/process.h"
#include "mpi/profile/thread.h"
#include "mpi/profile/timeline.h"
#include "mpi/profile/waits.h"
#include "opal/clock/fast.h"

struct tool_call {
    struct event event;
    struct profile_thread *thread; /* may be null */
    struct profile_site *site;     /* null if the call is not being recorded */
};

OPAL_INLINE void tool_enter(struct tool_call *call, const char *name, const void *caller)
{
    struct profile_thread *thread = profile_own_thread;
    struct profile_site *site = OPAL_LIKELY(thread != NULL && profile_is_recording())
                                    ? profile_sites_recall(&thread->sites, name, caller)
                                    : NULL;
    call->site = site;
    if (OPAL_UNLIKELY(site == NULL)) {
        /* A paused rank still knows where it is. */
        site = profile_find_site(name, caller);
        thread = profile_own_thread;
        call->site = profile_is_recording() ? site : NULL;
    }
    call->thread = thread;
    call->event.start_ns = call->event.end_ns = (int64_t)opal_clock_ns_relaxed(profile.clock);
    if (OPAL_LIKELY(site != NULL)) {
        call->event.memo = &site->memo;
        OPAL_STORE(thread->inside_since_ns, call->event.start_ns);
        OPAL_STORE(thread->inside, site);
    }
}

OPAL_INLINE void tool_forward(const struct tool_call *call)
{
    const struct event *event = &call->event;
    if (event->handling == EVENT_STARTS_REQUESTS && call->thread != NULL) {
        profile_persistent_before_start(&call->thread->starting, event->handle_count,
                                        event->handles);
    }
}

OPAL_INLINE void tool_return(struct tool_call *call)
{
    struct event *event = &call->event;
    if (OPAL_UNLIKELY(call->site == NULL)) {
        return;
    }
    if (OPAL_UNLIKELY(profile_timeline_is_on)) {
        /* Ordered, so that no call is shown ending before the message that ended it was sent. */
        event->end_ns = (int64_t)wtime_ns();
        profile_timeline_add(call->site->name, event->start_ns, event->end_ns);
    } else {
        event->end_ns = (int64_t)opal_clock_ns_relaxed(profile.clock);
    }
    const int64_t elapsed_ns = OPAL_MAX(event->end_ns - event->start_ns, 0);
    profile_site_add_time(call->site, elapsed_ns);
    OPAL_ADD(call->thread->regions->current->self_mpi_ns, elapsed_ns);
}

OPAL_INLINE void profile_take_handles(struct tool_call *call)
{
    struct event *event = &call->event;
    if (event->handling == EVENT_MADE_COMM) {
        profile_waits_open(ARGUMENT_HANDLE_AT(Comm, MPI_Comm, event->handles, 0));
    } else if (event->handling == EVENT_MADE_PERSISTENT) {
        profile_persistent_keep(event->handles, event->bytes, event->peer);
        event->bytes = -1;
    } else if (event->handling == EVENT_STARTS_REQUESTS && call->thread != NULL) {
        event->bytes =
            profile_persistent_started(&call->thread->starting, event->handle_count, event->handles,
                                       call->site != NULL ? &call->thread->peers : NULL);
    }
}

OPAL_INLINE void tool_leave(struct tool_call *call)
{
    const struct event *event = &call->event;
    if (event->has_succeeded) {
        profile_take_handles(call);
    }
    if (event->bytes >= 0 && call->site != NULL) {
        profile_site_add_bytes(call->site, event->bytes);
        if (event->peer >= 0) {
            profile_peers_add(&call->thread->peers, &call->site->last_peer, event->peer,
                              event->bytes);
        }
    }
    if (event->need != EVENT_NEEDS_NOTHING) {
        /* Not the event itself, which could then not be kept in registers in any call. */
        profile_waits_add(call->site, event->comm, event->need, event->root, event->start_ns,
                          event->end_ns);
    }
    if (OPAL_LIKELY(call->thread != NULL)) {
        OPAL_STORE(call->thread->inside, NULL);
    }
}

#define tool_abort() profile_save_last_words("MPI_Abort")

#endif
