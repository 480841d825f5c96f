/* The part behind `wtime run --global`: PMPI_Wtime on the global clock. */
#include <math.h>

#include "config.h"
#include "mpi/global/hooks.h"
#include "mpi/interpose/life.h"
#include "mpi/interpose/wrapped.h"
#include "mpi/job/say.h"
#include "mpi/sync/sync.h"
#include "opal/clock/system.h"

/* Added to constant_s so that MPI_Wtime does not step back when it switches to the global clock. It
 * covers the greatest drift between agreeing on the constant and using it. */
static constexpr double MARGIN_S = 1e-3;

enum source {
    LOCAL_CLOCK,
    /* Used if all ranks share one system clock, which they then read directly. The fast clocks of
     * two processes differ by some 50 ns, enough to stamp a receive before its send. */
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

struct sync_keeper global_keeper = SYNC_KEEPER_IDLE;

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

void tool_start(const struct job_place *place, [[maybe_unused]] int64_t start_took_ns)
{
    if (place->comm == MPI_COMM_NULL) {
        return;
    }
    if (source != LOCAL_CLOCK) {
        /* MPI has been started afresh, and the clock goes on over the new communicator. */
        world.comm = place->comm;
        sync_refresh(&world, SYNC_USUAL_ROUNDS);
        sync_keeper_begin(&global_keeper, &world, sync_follow_model);
        return;
    }
    if (sync_attach(&world, place->comm, SYNC_USUAL_ROUNDS) != WTIME_SUCCESS) {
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
    sync_keeper_begin(&global_keeper, &world, sync_follow_model);
    atomic_store(&source, is_exact ? SHARED_SYSTEM_CLOCK : SYNCHRONISED_CLOCK);
}

/* Stops the keeper. The global clock stays readable, but is no longer refreshed. */
void tool_end([[maybe_unused]] const void *caller, [[maybe_unused]] bool is_early)
{
    if (OPAL_LOAD(global_keeper.due_ns) != INT64_MAX) {
        sync_keeper_wait_for_all(&global_keeper, world.comm);
        sync_keeper_end(&global_keeper);
    }
}
