/* One rank's snapshots: the calls that it was in at the instants, and the first post on each lane
 * after each instant. instants.h defines instants, and lane.h defines lanes and posts. Times are on
 * the rank's own clock, until the analysis converts them.
 *
 * Nothing here reads a clock or takes a lock. */
#ifndef MPI_CAUSE_LOG_H
#define MPI_CAUSE_LOG_H

#include "mpi/cause/instants.h"
#include "mpi/cause/lane.h"
#include "mpi/cause/list.h"

#define CAUSE_NONE UINT32_MAX

/* Files have -1 in place of CAUSE_NONE. */
static inline int64_t cause_id_or_minus_one(uint32_t id)
{
    return id != CAUSE_NONE ? (int64_t)id : -1;
}

/* A mark: this rank's record of one instant. */
struct cause_mark {
    int64_t at_ns;
    int64_t offset_ns; /* added to at_ns, it gives the global time since the start of the run */
    int64_t error_ns;  /* the bound on the error of offset_ns */
    /* Of the rank's first thread; each may be CAUSE_NONE. The sites are those of the calls on
     * either side, if it was outside MPI. */
    uint32_t region;
    uint32_t site_before;
    uint32_t site_after;
    bool is_paused;
};

struct cause_post {
    int64_t at_ns;
    int64_t previous_ns; /* of the post before it on the lane */
    uint64_t lane;
    uint32_t number;
    uint32_t thread;
};

/* A need: an operation that a call completed, and so may have had to wait for. */
struct cause_need {
    uint64_t lane;
    uint32_t number;
    uint32_t scratch;
};

enum cause_stay_flag {
    CAUSE_OPEN = 1 << 0,    /* a poll that found nothing; its needs are those of a later call */
    CAUSE_UNKNOWN = 1 << 1, /* it may have waited for something that is not among its needs */
    CAUSE_DOUBTED = 1 << 2, /* the numbers of its needs cannot be trusted */
};

/* A stay: an MPI call that at least one instant fell in. */
struct cause_stay {
    int64_t start_ns;
    int64_t end_ns;
    /* When its needs were met: end_ns or, for a poll, the end of the call that met them. */
    int64_t deadline_ns;
    uint32_t first_need;
    uint32_t need_count;
    uint32_t site;   /* CAUSE_NONE if the call was not counted */
    uint32_t region; /* or CAUSE_NONE */
    uint32_t thread;
    uint32_t flags;
};

typedef CAUSE_LIST_OF(struct cause_need) cause_need_list;

/* For sorting needs by their lanes. */
int cause_need_order(const void *left, const void *right);

/* Starts zeroed. The owner sets the members from `rank` to is_paused, and calls cause_log_begin. */
struct cause_log {
    int rank;
    int clock; /* the same number in all ranks that read the same clock */
    /* Added to this rank's time, gives a time that those ranks can compare. */
    int64_t host_shift_ns;
    uint32_t threads; /* how many can be in MPI at once */
    size_t budget;    /* the most bytes for posts, needs and stays */
    /* Converts a global time to the rank's own clock, by the best estimate at present. */
    int64_t (*own_time_of)(void *context, int64_t global_ns);
    void *context;
    bool is_paused;

    int level;
    bool is_lost; /* the log was discarded for lack of memory */
    /* Indexed by instant. The last mark is for the next instant, which is still in the future. */
    CAUSE_LIST_OF(struct cause_mark) marks;
    CAUSE_LIST_OF(struct cause_post) posts;
    CAUSE_LIST_OF(struct cause_stay) stays;
    cause_need_list needs;
    size_t open_stays;
};

void cause_log_begin(struct cause_log *log);
void cause_log_free(struct cause_log *log);

static inline size_t cause_log_instants(const struct cause_log *log)
{
    return log->marks.count > 0 ? log->marks.count - 1 : 0;
}

/* Adds marks for the instants up to now_ns, and returns the time of the next instant. Returns
 * INT64_MAX if the log has not begun or is lost. */
int64_t cause_log_advance(struct cause_log *log, int64_t now_ns);

/* The index of the first mark after this time; the number of marks if there is none. */
size_t cause_log_mark_after(const struct cause_log *log, int64_t time_ns);

/* Keeps a post if it is the lane's first after an instant, and updates the lane's due_ns. Call it
 * for each post at or after due_ns, after incrementing lane->number and before setting
 * lane->last_ns. */
void cause_log_post(struct cause_log *log, struct cause_lane *lane, int64_t at_ns, uint32_t thread);

/* Allows for a post at at_ns whose lane has only now become known, as with a wildcard receive: adds
 * one to the numbers of the lane's later posts and needs. */
void cause_log_insert(struct cause_log *log, uint64_t lane, int64_t at_ns);

/* Whether an instant fell in a call. */
bool cause_log_has_instant(struct cause_log *log, int64_t start_ns, int64_t end_ns);

/* Records a call, if an instant fell in it. The caller fills in `stay`, except for deadline_ns,
 * first_need and need_count. Unless the call is CAUSE_OPEN itself, the thread's earlier open stays
 * (unsuccessful polls) take over its needs and its flags, plus `flags_for_open`. Reorders
 * `needs`. */
void cause_log_call(struct cause_log *log, struct cause_stay stay, cause_need_list *needs,
                    uint32_t flags_for_open);

/* Drops instants, and what was kept only for them, until the log is of that level. */
void cause_log_thin(struct cause_log *log, int level);

/* Whether thinning to `level` would keep an instant later than after_ns and no later than by_ns. */
bool cause_log_would_keep(const struct cause_log *log, int level, int64_t after_ns, int64_t by_ns);

size_t cause_log_bytes(const struct cause_log *log);

#endif
