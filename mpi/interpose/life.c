#include "mpi/interpose/life.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "config.h"
#include "mpi/interpose/nesting.h"
#include "mpi/job/launch_key.h"
#include "mpi/job/say.h"
#include "mpi/job/session.h"
#include "opal/base/hash.h"
#include "opal/wtime.h"

/* Several threads may each start a session. The others wait here until the first has joined. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;
static uint64_t key;
static uint64_t starts;
static _Atomic bool is_running;
static _Atomic bool is_world_open;
static _Atomic int open_sessions;
static _Atomic bool has_had_session;
static OPAL_THREAD_LOCAL int64_t starting_since_ns;
static const void *_Atomic ended_by;

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return opal_hash_mix(hash, opal_hash_bytes(text, strlen(text)));
}

/* The key includes the tool's name and version, since ranks can work together only if both
 * match. */
static void find_key(void)
{
    const uint64_t launch_key = job_launch_key();
    key = launch_key != 0 ? mix_text(mix_text(launch_key, job_tool_name), PACKAGE_VERSION) : 0;
}

uint64_t life_launch_key(void)
{
    return key;
}

void life_before_start(struct event *)
{
    const int saved_errno = errno;
    pthread_once(&key_once, find_key);
    starting_since_ns = (int64_t)wtime_ns();
    errno = saved_errno;
}

static void start(bool is_by_session)
{
    const int64_t took_ns = (int64_t)wtime_ns() - starting_since_ns;
    const int saved_errno = errno;
    pthread_mutex_lock(&lock);
    if (!atomic_exchange(&is_running, true)) {
        const struct job_joining joining = {.key = key != 0 ? opal_hash_mix(key, ++starts) : 0,
                                            .is_by_session = is_by_session,
                                            .otherwise = tool_without_joining};
        const struct job_place place = job_join(&joining);
        tool_start(&place, took_ns);
    }
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
}

/* Closes wtime's own session too. Left open, it would keep MPI from really ending. */
static void end(void)
{
    const int saved_errno = errno;
    const struct interpose_call *outer = interpose_outer;
    interpose_outer = &interpose_own_work;
    if (atomic_exchange(&is_running, false)) {
        tool_end(ended_by, open_sessions > 0);
        session_close();
    }
    interpose_outer = outer;
    errno = saved_errno;
}

static int end_with_world([[maybe_unused]] MPI_Comm comm, [[maybe_unused]] int attribute,
                          [[maybe_unused]] void *value, [[maybe_unused]] void *state)
{
    if (atomic_exchange(&is_world_open, false)) {
        end();
    }
    return MPI_SUCCESS;
}

/* Catches MPI_Finalize with an attribute on MPI_COMM_SELF. MPI_Finalize deletes those attributes
 * first of all, the oldest last. This works in every binding, and even if another tool hides the
 * call. */
static void watch_world(void)
{
    int is_initialized = 0;
    int attribute = MPI_KEYVAL_INVALID;
    PMPI_Initialized(&is_initialized);
    if (is_initialized && !atomic_exchange(&is_world_open, true)) {
        PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_with_world, &attribute, nullptr);
        PMPI_Comm_set_attr(MPI_COMM_SELF, attribute, nullptr);
    }
}

void life_watch_for_end(void)
{
    pthread_once(&key_once, find_key);
    is_running = true;
    watch_world();
}

void life_after_init(struct event *)
{
    watch_world();
    if (is_world_open) {
        start(false);
    }
}

void life_before_finalize(struct event *event)
{
    ended_by = event->caller;
    /* While any session is open, even just wtime's own, MPICH does not delete the attributes of
     * MPI_COMM_SELF, so end_with_world would not run. */
    if (has_had_session && atomic_exchange(&is_world_open, false)) {
        end();
    }
}

void life_after_session_init(struct event *event)
{
    if (!event->has_succeeded) {
        return;
    }
    open_sessions++;
    has_had_session = true;
    start(true);
}

void life_after_session_finalize(struct event *event)
{
    if (!event->has_succeeded) {
        return;
    }
    ended_by = event->caller;
    /* The count may be 0 already, if another tool hides MPI_Session_init. */
    if (atomic_fetch_sub(&open_sessions, 1) <= 1 && !is_world_open) {
        open_sessions = 0;
        end();
    }
}
