#include "mpi/profile/whereabouts.h"

#include <execinfo.h>

#include "mpi/job/say.h"
#include "mpi/profile/awaits.h"
#include "mpi/profile/frames.h"
#include "mpi/profile/process.h"
#include "mpi/profile/stacks.h"
#include "mpi/profile/watcher.h"

static void put_backtrace(struct opal_writer *out, const void *signal_return)
{
    void *addresses[2 * PROFILE_MAX_DEPTH];
    struct opal_frame frames[OPAL_COUNT_OF(addresses)];
    const struct opal_module *ours = opal_known_frame_at((uintptr_t)job_tool_name).module;
    const int count = backtrace(addresses, OPAL_COUNT_OF(addresses));
    for (int i = 0; i < count; i++) {
        /* A reader looks one byte back, into the call that a return address follows. A signal
         * leaves the address of the instruction itself, so one is added. */
        const bool is_interrupted = i > 0 && addresses[i - 1] == signal_return;
        frames[i] = opal_known_frame_at((uintptr_t)addresses[i] + is_interrupted);
    }
    /* A sanitizer puts a frame of its own before ours. */
    int own = count > 0 && frames[0].module != ours;
    while (own < count && frames[own].module == ours) {
        own++;
    }
    frames_put(out, "frames", frames + own, count - own);
}

/* The thread whose current call has lasted longest; if none is in a call, the one that began a call
 * last. */
static const struct profile_thread *find_telling_thread(void)
{
    const int64_t since_ns = profile_longest_call_since_ns();
    const struct profile_thread *found = nullptr;
    EACH_THREAD (thread) {
        const int64_t own_ns = OPAL_LOAD(thread->inside_since_ns);
        if (OPAL_LOAD(thread->inside) != nullptr && own_ns == since_ns) {
            return thread;
        }
        found = found == nullptr || own_ns > OPAL_LOAD(found->inside_since_ns) ? thread : found;
    }
    return found;
}

/* Where threads may be in MPI at once, a thread that is outside MPI might still make the call that
 * ends the wait. */
static bool are_all_threads_inside(void)
{
    bool are_all = true;
    EACH_THREAD (thread) {
        are_all &= !profile.is_shared || !OPAL_LOAD(thread->pooled.in_use) ||
                   OPAL_LOAD(thread->inside) != nullptr;
    }
    return are_all;
}

static void put_outside(struct opal_writer *out, const struct profile_path *last,
                        int64_t progress_ns, bool has_backtrace)
{
    const struct stacks_latest latest = stacks_latest();
    /* Without samples of a running thread, the last may be of a sleep that is long over. */
    const bool is_recent =
        latest.at_ns > progress_ns && (int64_t)wtime_ns() - latest.at_ns < OPAL_NS_PER_S;
    if (last != nullptr) {
        opal_put_count(out, "after_site", last->id);
    }
    if (is_recent) {
        opal_put_text(out, "doing", stack_state_name(latest.state));
    }
    if (is_recent && !has_backtrace) {
        frames_put(out, "frames", latest.frames, latest.depth);
    }
}

int64_t whereabouts_put(struct opal_writer *out, struct profile_occasion occasion)
{
    const bool has_backtrace = occasion.has_backtrace;
    const struct profile_thread *thread = find_telling_thread();
    const struct profile_path *inside = thread != nullptr ? OPAL_LOAD(thread->inside) : nullptr;
    const struct profile_path *last = thread != nullptr ? OPAL_LOAD(thread->last) : nullptr;
    const int64_t since_ns = inside != nullptr ? OPAL_LOAD(thread->inside_since_ns) : INT64_MAX;
    const int64_t progress_ns = profile_last_progress_ns();
    const int64_t now_ns = (int64_t)wtime_ns();
    const int64_t inside_ns = OPAL_MAX(now_ns - OPAL_MIN(since_ns, now_ns), 0);
    const bool polls = watcher_sees_polling() && last != nullptr && inside_ns < OPAL_NS_PER_S;
    const struct profile_path *call = inside == nullptr && polls ? last : inside;
    opal_put_seconds(out, "saved_s", now_ns - profile.began_ns);
    opal_put_seconds(out, "stalled_s", OPAL_MAX(now_ns - progress_ns, 0));
    if (call != nullptr) {
        opal_put_text(out, "in_call", call->site->name);
        opal_put_seconds(out, "in_call_s", polls ? now_ns - progress_ns : inside_ns);
        opal_put_count(out, "in_site", call->id);
        opal_put_flag(out, "polls", polls);
        opal_put_flag(out, "has_free_thread", !polls && !are_all_threads_inside());
        opal_put_flag(out, "allows_threads", profile.is_shared);
        frames_put(out, "in_call_frames", call->site->frames, 1);
    } else {
        put_outside(out, last, progress_ns, has_backtrace);
    }
    if (has_backtrace) {
        put_backtrace(out, occasion.signal_return);
    }
    /* A loop may sleep between its polls. */
    const bool has_polled = last != nullptr && thread->polled_ns > OPAL_LOAD(thread->progress_ns);
    awaits_put(out, thread, call == nullptr && has_polled ? last : call,
               has_backtrace || now_ns - progress_ns > OPAL_NS_PER_S);
    return polls ? 0 : inside_ns;
}
