/* The collector of snapshots: this rank's log (mpi/cause/log.h), and the model of the global clock
 * that its instants come from. Any thread may call these functions. */
#ifndef MPI_PROFILE_SNAPSHOTS_H
#define MPI_PROFILE_SNAPSHOTS_H

#include "mpi/profile/thread.h"
#include "mpi/sync/sync.h"

/* Collective. No instants are recorded before this call, or in ranks that have not joined. */
void profile_snapshots_begin(void);

/* Takes over the clock's new model. The keeper (mpi/sync/keeper.h) calls it after each change. */
void profile_snapshots_follow_clock(wtime_sync *sync);

void profile_snapshots_pause(bool is_paused);

/* Raises the log's memory budget, for the lanes of one more peer. */
void profile_snapshots_allow_for_peer(void);

/* For a post at or after the lane's due_ns; see cause_log_post. */
void profile_snapshots_post(struct cause_lane *lane, int64_t at_ns, uint32_t thread);

/* See cause_log_insert. */
void profile_snapshots_insert(const struct cause_lane *lane, int64_t at_ns);

enum profile_ending {
    PROFILE_FOUND_NOTHING,
    PROFILE_FOUND_WHAT_POLLS_SEEK, /* a message, or the end of a request */
    PROFILE_OTHER_ENDING,
};

/* Logs a call that ends after the thread's next instant, or whose needs belong to the thread's open
 * stays (unsuccessful polls). Empties the thread's list of needs. */
void profile_snapshots_call(struct profile_thread *thread, struct profile_site *site,
                            bool is_counted, int64_t start_ns, int64_t end_ns,
                            enum profile_ending ending);

/* Records the lead thread's region in the marks up to now_ns. `innermost` is its current region,
 * entered at started_ns; no other region may have ended since the last call. Returns the time of
 * the next instant. */
int64_t profile_snapshots_note_regions(const struct opal_region *innermost, int64_t started_ns,
                                       int64_t now_ns);

/* The time on the rank's own clock at which the run will be this old. The age is by the global
 * clock, if there is one. */
int64_t profile_snapshots_own_time_of(int64_t since_start_ns);

/* False if the lock is not free within SPIN_PATIENCE_MS. Safe in signal handlers. */
bool profile_snapshots_copy_model(struct sync_model *model);

/* Locks the log and returns it, with the best offsets known so far in all marks;
 * profile_snapshots_give_back unlocks it. Null if the lock is not free within SPIN_PATIENCE_MS, as
 * in a signal handler that has interrupted its holder. */
struct cause_log *profile_snapshots_borrow(void);
void profile_snapshots_give_back(void);

#endif
