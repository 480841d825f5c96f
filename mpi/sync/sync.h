/* The global clock, as wtime's own libraries use it. */
#ifndef MPI_SYNC_SYNC_H
#define MPI_SYNC_SYNC_H

#include "mpi/job/messages.h"
#include "mpi/sync/line.h"
#include "mpi/sync/model.h"
#include "mpi/sync/tree.h"
#include "mpi/wtime_mpi.h"
#include "opal/base/arithmetic.h"

struct sync_pace {
    double slack_s;
    double needed_s; /* by this rank, last time */
    int missed;
    bool saw_jump; /* since the last update */
};

struct wtime_sync {
    struct sync_lines lines;
    MPI_Comm comm; /* for collectives */
    MPI_Comm wire; /* for ping-pongs: private, used by one thread at a time; may exceed comm */
    bool comm_is_borrowed; /* from the program, so that only blocking collectives are safe on it */
    struct sync_tree tree;
    int64_t step_ns;   /* of the coarsest system clock */
    int64_t origin_ns; /* of wtime_now, on the system clock */
    int64_t reference_origin_ns;
    int recoveries;
    struct sync_pace pace;
    struct sync_model model;
};

/* Collective on comm. Fills *sync, which holds nothing that needs freeing. */
int sync_attach(wtime_sync *sync, MPI_Comm comm, MPI_Comm wire, int rounds);

/* Collective. `rounds` ping-pongs on each edge of the tree, at most SYNC_MOST_ROUNDS. */
int sync_refresh(wtime_sync *sync, int rounds);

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
