/* The keeper keeps the ranks' clocks synchronised during a program's run, without the program's
 * help and without ever blocking.
 *
 * Time is cut into windows. In each, a rank that is leaving an MPI call "knocks": it asks its
 * parent in the tree of clocks (tree.h) for the time, and spins for a bounded time, its "patience".
 * The parent spins too, to listen. If they meet, they exchange a burst of ping-pongs. All this time
 * comes out of an allowance of 0.1% of the run. */
#ifndef MPI_SYNC_KEEPER_H
#define MPI_SYNC_KEEPER_H

#include "mpi/sync/links.h"

enum {
    SYNC_KEEPER_ROUNDS = 24
};

struct sync_keeper {
    /* When to call sync_keeper_attend next, by wtime_ns; INT64_MAX while the keeper is idle. */
    _Atomic int64_t due_ns;
    _Atomic int64_t spent_ns;
    atomic_flag is_at_work;
    wtime_sync *sync;
    void (*on_change)(wtime_sync *sync);

    int64_t began_ns; /* a global time; the other times are on the system clock */
    int64_t window;
    int tries;
    int64_t least_patience_ns;
    int64_t patience_ns;
    int64_t allowance_ns;
    int64_t allowed_at_ns;

    struct sync_model to_parent; /* the offset to the parent's clock, not to the global one */
    struct sync_summary parent;
    bool has_news;
    int64_t jumped_at_ns;    /* when to_parent last showed a jump, on the parent's clock */
    int64_t shift_ns;        /* what rank 0 has added to the global time after jumps */
    int64_t wanted_shift_ns; /* the shift that this rank or a descendant asks for */

    bool is_knocking;
    int64_t knocked_ns;
    int round_count;
    struct sync_round rounds[SYNC_KEEPER_ROUNDS];
    struct sync_links links;
};

#define SYNC_KEEPER_IDLE {.due_ns = INT64_MAX, .is_at_work = ATOMIC_FLAG_INIT}

/* Collective, just after a refresh. `on_change` is called whenever the model has changed. */
void sync_keeper_begin(struct sync_keeper *keeper, wtime_sync *sync,
                       void (*on_change)(wtime_sync *sync));

/* Does the keeper's pending work. Any thread that may call MPI calls it on leaving an MPI call at
 * or after due_ns. Keeps errno. */
void sync_keeper_attend(struct sync_keeper *keeper);

/* A barrier on comm, during which the keeper goes on answering its neighbours. */
void sync_keeper_wait_for_all(struct sync_keeper *keeper, MPI_Comm comm);

/* Collective. Call it after sync_keeper_wait_for_all. */
void sync_keeper_end(struct sync_keeper *keeper);

#endif
