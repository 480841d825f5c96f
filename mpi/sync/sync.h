/* The global clock, as wtime's own libraries use it. */
#ifndef MPI_SYNC_SYNC_H
#define MPI_SYNC_SYNC_H

#include "mpi/job/messages.h"
#include "mpi/sync/line.h"
#include "mpi/sync/model.h"
#include "mpi/sync/tree.h"
#include "mpi/wtime_mpi.h"
#include "opal/base/arithmetic.h"

/* After a jump, a larger step back is added to the global time and not waited out. */
static constexpr int64_t SYNC_LONGEST_WAIT_NS = 10 * OPAL_NS_PER_MS;

struct sync_pace {
    double slack_s;
    double needed_s; /* the slack that this rank needed at the last start */
    int missed;
    bool saw_jump; /* since the last update */
};

struct wtime_sync {
    struct sync_lines lines;
    MPI_Comm comm; /* private, and used by one thread at a time */
    struct sync_tree tree;
    int64_t step_ns;   /* of the coarsest system clock */
    int64_t origin_ns; /* of wtime_now, on the system clock */
    int64_t reference_origin_ns;
    int recoveries;
    struct sync_pace pace;
    struct sync_model model;
    /* The inputs of the last refresh, on a rank whose parent has another clock: */
    struct sync_knot to_parent;
    struct sync_summary parent;
};

/* Collective on comm. Fills *sync, which holds nothing that needs freeing. */
int sync_attach(wtime_sync *sync, MPI_Comm comm, int rounds);

/* Collective. `rounds` ping-pongs on each edge of the tree, at most SYNC_MOST_ROUNDS. */
int sync_refresh(wtime_sync *sync, int rounds);

/* Updates `lines` from the model. If that moves the global time back, this waits until it has
 * caught up, so that the caller never sees a stopped clock. The wait is at most the drift limit
 * times the time since the last update. */
void sync_follow_model(wtime_sync *sync);

/* Whether an update is worth its cost: often while the drift is unknown, later twice a second.
 * Ranks may disagree, so they reduce the answer before they act on it. */
bool sync_is_stale(const wtime_sync *sync);

/* A wtime_ns reading as a global time, with certain bounds. */
struct sync_time {
    int64_t earliest_ns;
    int64_t likely_ns;
    int64_t latest_ns;
};
struct sync_time sync_convert(const wtime_sync *sync, int64_t stamp_ns);

static inline int64_t sync_time_error_ns(struct sync_time time)
{
    return OPAL_MAX(time.latest_ns - time.likely_ns, time.likely_ns - time.earliest_ns);
}

#endif
