/* The aligned start: the ranks agree on a global time slightly in the future, and each waits for
 * it. The slack is how far in the future it is. */
#include <math.h>
#include <sched.h>

#include "mpi/sync/public.h"
#include "mpi/sync/sync.h"

static constexpr double FIRST_SLACK_S = 20e-6;
/* A rank that first reads the clock this long after the agreed time was interrupted while it
 * waited. */
static constexpr int64_t LATE_NS = 100;
/* If another rank's earlier reading is this far ahead of this rank's clock, the clock has lost
 * time, and waiting would not help. */
static constexpr double JUMP_S = 1e-3;
/* A wait this long means that ranks compete for cores, even if tree.crowded is false, so the
 * waiting rank yields. */
static constexpr int64_t LONG_WAIT_NS = 1000000;

/* Every rank does this with the same numbers. One stall only doubles the slack, however long it
 * was, and a few good starts bring it down again. */
static void adapt_slack(struct sync_pace *pace, double needed_s)
{
    const double wanted_s = 1.5 * needed_s + 200e-9;
    if (pace->slack_s == 0) {
        pace->slack_s = FIRST_SLACK_S;
    } else if (needed_s > pace->slack_s) {
        pace->slack_s = fmin(2 * pace->slack_s, wanted_s);
    } else {
        pace->slack_s += (wanted_s - pace->slack_s) / 8;
    }
}

/* Spins until the deadline, and returns whether the rank was on time. Relaxed reads take half as
 * long as ordered ones, which halves the skew. */
static bool wait_until(int64_t deadline_ns, bool yields)
{
    int64_t now_ns = (int64_t)wtime_ns_relaxed();
    const bool in_time = now_ns <= deadline_ns;
    while (now_ns < deadline_ns) {
        if (yields || deadline_ns - now_ns > LONG_WAIT_NS) {
            sched_yield();
        }
        now_ns = (int64_t)wtime_ns_relaxed();
    }
    return in_time && now_ns - deadline_ns <= LATE_NS;
}

static int agree_on_instant(wtime_sync *sync, double *instant_s)
{
    struct sync_pace *pace = &sync->pace;
    double latest[] = {sync_lines_now(&sync->lines), pace->needed_s};
    SYNC_PASS(sync_allreduce(latest, 2, MPI_DOUBLE, MPI_MAX, sync->comm, sync->tree.crowded));
    adapt_slack(pace, latest[1]);
    pace->needed_s = sync_lines_now(&sync->lines) - latest[0];
    *instant_s = latest[0] + pace->slack_s;
    return WTIME_SUCCESS;
}

static int start_together(wtime_sync *sync, wtime_start *start)
{
    double instant_s = 0;
    SYNC_PASS(agree_on_instant(sync, &instant_s));
    const struct sync_line *line = sync_lines_current(&sync->lines);
    const double local_s = (instant_s - OPAL_LOAD(line->intercept_s)) / OPAL_LOAD(line->scale);
    const bool has_jumped = sync->pace.needed_s < -JUMP_S;
    sync->pace.saw_jump |= has_jumped;
    sync->pace.missed = has_jumped || !wait_until((int64_t)(local_s * 1e9) + 1, sync->tree.crowded);
    if (start != nullptr) {
        *start = (wtime_start){instant_s, sync->pace.slack_s, sync->pace.missed};
    }
    return WTIME_SUCCESS;
}

int wtime_sync_start(wtime_sync *sync, wtime_start *start)
{
    if (sync == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    SYNC_RETURN_PUBLICLY(start_together(sync, start));
}

int wtime_sync_missed(wtime_sync *sync, int *ranks)
{
    if (sync == nullptr || ranks == nullptr) {
        return WTIME_ERR_ARGUMENT;
    }
    *ranks = sync->pace.missed;
    SYNC_RETURN_PUBLICLY(
        sync_allreduce(ranks, 1, MPI_INT, MPI_SUM, sync->comm, sync->tree.crowded));
}
