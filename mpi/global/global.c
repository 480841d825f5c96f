/* The part behind `wtime run --global`: PMPI_Wtime on the global clock. */
#include <errno.h>
#include <math.h>

#include "config.h"
#include "mpi/global/hooks.h"
#include "mpi/interpose/life.h"
#include "mpi/interpose/schedule.h"
#include "mpi/interpose/wrapped.h"
#include "mpi/job/say.h"
#include "mpi/sync/sync.h"
#include "opal/clock/system.h"

/* Covers the time between agreeing on the constant and using it, at the drift limit. */
#define MARGIN_S 1e-3

enum {
    ROUNDS = 32,
    LONGEST_INTERVAL = 128, /* asking whether the clock is stale costs one small reduction */
};

enum source {
    LOCAL_CLOCK,
    /* Each process's epochs differ by some 50 ns, enough to stamp a receive before its send. Ranks
     * on one clock read it directly, so that they have one mapping. */
    SHARED_SYSTEM_CLOCK,
    SYNCHRONISED_CLOCK,
};

const char job_tool_name[] = "run --global";
const char tool_without_joining[] = "MPI_Wtime stays local to each rank";

static int is_exact; /* the value of MPI_WTIME_IS_GLOBAL */
static _Atomic enum source source;
static wtime_sync world;
static int64_t shared_origin_ns;
static double constant_s;
static struct interpose_schedule schedule;
static int64_t exchanged_ns;
static int job_size;
/* The program's communicator of all ranks, in whose collectives the clock is refreshed. */
static MPI_Comm everyone;

static OPAL_HOT double read_timer(front_timer local)
{
    switch (atomic_load_explicit(&source, memory_order_acquire)) {
    case SYNCHRONISED_CLOCK:
        return sync_lines_now(&world.lines) + constant_s;
    case SHARED_SYSTEM_CLOCK:
        return opal_seconds_from_ns(opal_system_clock_ns() - shared_origin_ns);
    default:
        return local();
    }
}

const struct front_part wtime_part = {.version = PACKAGE_VERSION,
                                      .wrappers = {interpose_wrappers},
                                      .read_timer = read_timer,
                                      .timer_is_global = &is_exact,
                                      .front = &interpose_front};

void tool_start(const struct job_place *place)
{
    if (place->comm == MPI_COMM_NULL) {
        return;
    }
    everyone = place->has_world ? MPI_COMM_WORLD : MPI_COMM_NULL;
    job_size = place->size;
    if (source != LOCAL_CLOCK) {
        /* MPI has been started afresh, and the clock goes on over the new communicator. */
        world.comm = world.wire = place->comm;
        return;
    }
    if (sync_attach(&world, place->comm, place->comm, SYNC_USUAL_ROUNDS) != WTIME_SUCCESS) {
        return;
    }
    const double before_s = wtime_now();
    const double program_s = MPI_Wtime();
    const bool is_hidden =
        !interpose_comes_first("PMPI_Wtime") || program_s < before_s || program_s > wtime_now();
    double largest[] = {wtime_now() - sync_lines_now(&world.lines), is_hidden};
    if (sync_allreduce(largest, 2, MPI_DOUBLE, MPI_MAX, world.comm, true) != WTIME_SUCCESS) {
        return;
    }
    if (largest[1] > 0) {
        if (is_hidden) {
            job_say("the program has a timer linked into it, or a tool that does not call "
                    "PMPI_Wtime, so MPI_Wtime stays local to each rank");
        }
        return;
    }
    constant_s = largest[0] + MARGIN_S;
    shared_origin_ns = world.reference_origin_ns - llround(constant_s * 1e9);
    is_exact = world.tree.clocks == 1;
    exchanged_ns = (int64_t)wtime_ns();
    atomic_store(&source, is_exact ? SHARED_SYSTEM_CLOCK : SYNCHRONISED_CLOCK);
}

/* The clock goes on as it is, for whoever reads it later. */
void tool_end(bool is_early)
{
    (void)is_early;
    everyone = MPI_COMM_NULL;
    job_size = 0;
}

static int forget_everyone(MPI_Comm comm, int key, void *value, void *state)
{
    (void)key;
    (void)value;
    (void)state;
    everyone = comm != everyone ? everyone : MPI_COMM_NULL;
    return MPI_SUCCESS;
}

/* A program of sessions makes its own communicator of all ranks. */
static void adopt(MPI_Comm comm)
{
    int size = 0;
    int key = MPI_KEYVAL_INVALID;
    if (everyone == MPI_COMM_NULL && comm != MPI_COMM_NULL &&
        PMPI_Comm_size(comm, &size) == MPI_SUCCESS && size == job_size) {
        PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_everyone, &key, NULL);
        PMPI_Comm_set_attr(comm, key, NULL);
        PMPI_Comm_free_keyval(&key);
        everyone = comm;
    }
}

void global_take(const struct event *event)
{
    if (OPAL_LOAD(source) != SYNCHRONISED_CLOCK) {
        return;
    }
    if (event->handling == EVENT_MADE_COMM) {
        adopt(ARGUMENT_HANDLE_AT(Comm, MPI_Comm, event->handles, 0));
    }
    if (event->need == EVENT_NEEDS_NOTHING || event->comm != everyone ||
        everyone == MPI_COMM_NULL || !interpose_count_call(&schedule, event->need)) {
        return;
    }
    const int saved_errno = errno;
    int64_t agreed[] = {(int64_t)wtime_ns() - exchanged_ns, sync_is_stale(&world)};
    sync_allreduce(agreed, 2, MPI_INT64_T, MPI_MAX, world.comm, world.tree.crowded);
    if (agreed[1]) {
        sync_refresh(&world, ROUNDS);
    }
    interpose_reschedule(&schedule, agreed[0], LONGEST_INTERVAL);
    exchanged_ns = (int64_t)wtime_ns();
    errno = saved_errno;
}
