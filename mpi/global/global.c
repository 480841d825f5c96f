/* PMPI_Wtime on the global clock. libwtime's MPI_Wtime finds this definition and follows it. */
#include <dlfcn.h>
#include <errno.h>
#include <math.h>

#include "mpi/global/hooks.h"
#include "mpi/interpose/forward.h"
#include "mpi/interpose/schedule.h"
#include "mpi/job/join.h"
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

const char tool_name[] = "run --global";
int global_is_exact;

static _Atomic enum source source;
static wtime_sync sync;
static int64_t shared_origin_ns;
static double constant_s;
static struct interpose_schedule schedule;
static int64_t exchanged_ns;

OPAL_EXPORT OPAL_HOT double PMPI_Wtime(void)
{
    switch (atomic_load_explicit(&source, memory_order_acquire)) {
    case SYNCHRONISED_CLOCK:
        return sync_lines_now(&sync.lines) + constant_s;
    case SHARED_SYSTEM_CLOCK:
        return opal_seconds_from_ns(opal_system_clock_ns() - shared_origin_ns);
    default:
        return wtime_now();
    }
}

void tool_initialized(void)
{
    if (!interpose_join_world(&sync, "MPI_Wtime stays local to each rank")) {
        return;
    }
    const double before_s = wtime_now();
    const double program_s = MPI_Wtime();
    const bool is_hidden = !interpose_is_ours(dlsym(RTLD_DEFAULT, "PMPI_Wtime")) ||
                           program_s < before_s || program_s > wtime_now();
    double largest[] = {wtime_now() - sync_lines_now(&sync.lines), is_hidden};
    if (sync_allreduce(largest, 2, MPI_DOUBLE, MPI_MAX, sync.comm, true) != WTIME_SUCCESS) {
        return;
    }
    if (largest[1] > 0) {
        if (is_hidden) {
            interpose_say("the program has a timer linked into it, or a tool that does not call "
                          "PMPI_Wtime, so MPI_Wtime stays local to each rank");
        }
        return;
    }
    constant_s = largest[0] + MARGIN_S;
    shared_origin_ns = sync.reference_origin_ns - llround(constant_s * 1e9);
    global_is_exact = sync.tree.clocks == 1;
    exchanged_ns = (int64_t)wtime_ns();
    atomic_store(&source, global_is_exact ? SHARED_SYSTEM_CLOCK : SYNCHRONISED_CLOCK);
}

void global_collective(MPI_Comm comm, enum interpose_need need)
{
    if (comm != MPI_COMM_WORLD || OPAL_LOAD(source) != SYNCHRONISED_CLOCK ||
        !interpose_count_call(&schedule, need)) {
        return;
    }
    const int saved_errno = errno;
    int64_t agreed[] = {(int64_t)wtime_ns() - exchanged_ns, sync_is_stale(&sync)};
    sync_allreduce(agreed, 2, MPI_INT64_T, MPI_MAX, sync.comm, sync.tree.crowded);
    if (agreed[1]) {
        sync_refresh(&sync, ROUNDS);
    }
    interpose_reschedule(&schedule, agreed[0], LONGEST_INTERVAL);
    exchanged_ns = (int64_t)wtime_ns();
    errno = saved_errno;
}
