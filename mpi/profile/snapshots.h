/* The collector of snapshots: this rank's log, and the clock that its instants come from. Any
 * thread may call these functions. */
#ifndef MPI_PROFILE_SNAPSHOTS_H
#define MPI_PROFILE_SNAPSHOTS_H

#include "mpi/profile/thread.h"
#include "mpi/sync/sync.h"

/* Collective. Until then, as in ranks that have not joined, no instant ever comes. */
void profile_snapshots_begin(void);

/* For the keeper. */
void profile_snapshots_follow_clock(wtime_sync *sync);

void profile_snapshots_pause(bool is_paused);

/* There are lanes for one more peer. */
void profile_snapshots_allow_for_peer(void);

/* For a post that is due. */
void profile_snapshots_post(struct cause_lane *lane, int64_t at_ns, uint32_t thread);

/* See cause_log_insert. */
void profile_snapshots_insert(const struct cause_lane *lane, int64_t at_ns);

enum profile_ending {
    PROFILE_FOUND_NOTHING,
    PROFILE_FOUND_WHAT_POLLS_SEEK, /* a message, or the end of a request */
    PROFILE_OTHER_ENDING,
};

/* For a call that ends after the thread's next instant, or that has needs for its open stays. Takes
 * the thread's needs. */
void profile_snapshots_call(struct profile_thread *thread, struct profile_site *site,
                            bool is_counted, int64_t start_ns, int64_t end_ns,
                            enum profile_ending ending);

/* Tells the instants up to now which region they fell in. No region has ended since the last time,
 * but perhaps `innermost` itself, which began at that time. Returns the time of the next instant.
 */
int64_t profile_snapshots_note_regions(const struct opal_region *innermost, int64_t started_ns,
                                       int64_t now_ns);

/* When the run will be this old on the global clock; or, without one, on the rank's own. */
int64_t profile_snapshots_own_time_of(int64_t since_start_ns);

/* False if it cannot be had within moments. Safe in signal handlers. */
bool profile_snapshots_copy_model(struct sync_model *model);

/* The log, until it is given back; null if it cannot be had within moments, as in a signal handler
 * that has interrupted its owner. All marks have the best offsets that are known by now. */
struct cause_log *profile_snapshots_borrow(void);
void profile_snapshots_give_back(void);

#endif
