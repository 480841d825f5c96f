#include "mpi/interpose/life.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "config.h"
#include "mpi/interpose/wrapped.h"
#include "mpi/job/launch_key.h"
#include "mpi/job/say.h"
#include "mpi/job/session.h"
#include "opal/base/hash.h"

/* Threads may each start a session. None goes on until the first has joined. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool has_key;
static uint64_t key;
static bool has_started;
static pid_t process;
static _Atomic bool is_world_open;
static _Atomic int open_sessions;
static _Atomic bool has_had_session;
static _Atomic bool is_exiting;

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return opal_hash_mix(hash, opal_hash_bytes(text, strlen(text)));
}

/* Ranks keep step only if they run one version of one tool, and no other tool hides some
 * collectives on some of them. */
static uint64_t key_of_tool(uint64_t launch_key)
{
    uint64_t hash = mix_text(mix_text(launch_key, job_tool_name), PACKAGE_VERSION);
    for (const char *const *name = interpose_collectives; *name != NULL; name++) {
        hash = opal_hash_mix(hash + 1, interpose_comes_first(*name));
    }
    return launch_key != 0 ? hash : 0;
}

void life_before_start(struct event *unused)
{
    (void)unused;
    const int saved_errno = errno;
    pthread_mutex_lock(&lock);
    if (!has_key) {
        key = key_of_tool(job_launch_key());
        has_key = true;
    }
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
}

static void start(bool is_by_session)
{
    const int saved_errno = errno;
    pthread_mutex_lock(&lock);
    if (!has_started) {
        const struct job_joining joining = {
            .key = key, .is_by_session = is_by_session, .otherwise = tool_without_joining};
        const struct job_place place = job_join(&joining);
        tool_start(&place);
        has_started = true;
    }
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
}

static void end(void)
{
    static _Atomic bool has_ended;
    const int saved_errno = errno;
    const bool was_busy = interpose_is_busy;
    interpose_is_busy = true;
    if (!atomic_exchange(&has_ended, true)) {
        tool_end();
    }
    if (is_exiting && open_sessions <= 0) {
        session_close();
    }
    interpose_is_busy = was_busy;
    errno = saved_errno;
}

static int end_with_world(MPI_Comm comm, int attribute, void *value, void *state)
{
    (void)comm;
    (void)attribute;
    (void)value;
    (void)state;
    is_world_open = false;
    end();
    return MPI_SUCCESS;
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF first, and the oldest of them last. That
 * works in every binding, and behind any other tool. */
void life_watch_for_end(void)
{
    int is_initialized = 0;
    int attribute = MPI_KEYVAL_INVALID;
    PMPI_Initialized(&is_initialized);
    if (is_initialized && !atomic_exchange(&is_world_open, true)) {
        PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, end_with_world, &attribute, NULL);
        PMPI_Comm_set_attr(MPI_COMM_SELF, attribute, NULL);
    }
}

void life_after_init(struct event *unused)
{
    (void)unused;
    life_watch_for_end();
    if (is_world_open) {
        start(false);
    }
}

/* While any session is open, be it only our own, MPICH 4.0 leaves MPI_COMM_SELF as it is. */
void life_before_finalize(struct event *unused)
{
    (void)unused;
    if (has_had_session && atomic_exchange(&is_world_open, false)) {
        end();
    }
}

/* A program of sessions has no last call: it may begin another session until it exits. */
static void end_at_exit(void)
{
    is_exiting = getpid() == process;
    if (is_exiting && open_sessions <= 0 && !is_world_open) {
        end();
    }
}

static void watch_for_exit(void)
{
    process = getpid();
    atexit(end_at_exit);
}

static pthread_once_t watches_for_exit = PTHREAD_ONCE_INIT;

void life_after_session_init(struct event *unused)
{
    (void)unused;
    open_sessions++;
    has_had_session = true;
    start(true);
    /* After MPI has set its own exit handlers, so that ours runs before them. */
    pthread_once(&watches_for_exit, watch_for_exit);
}

void life_after_session_finalize(struct event *unused)
{
    (void)unused;
    pthread_once(&watches_for_exit, watch_for_exit);
    /* A destructor may finalize the last session after our exit handler has run. */
    if (--open_sessions <= 0 && is_exiting && !is_world_open) {
        end();
    }
}
