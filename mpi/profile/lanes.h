/* This rank's lanes to its peers, and posting on any lane (mpi/cause/lane.h defines both words).
 * Where threads may be in MPI at once, the caller holds the lock in matching.h. */
#ifndef MPI_PROFILE_LANES_H
#define MPI_PROFILE_LANES_H

#include "mpi/profile/snapshots.h"
#include "mpi/profile/thread.h"

enum {
    PROFILE_PAGE_CLASSES = 8
};

struct profile_page {
    struct cause_lane lanes[PROFILE_PAGE_CLASSES][2];
    int last_tags[PROFILE_PAGE_CLASSES]; /* the last tag sent in each class */
};

struct profile_pair {
    struct profile_page *pages[CAUSE_LASTING_CLASSES / PROFILE_PAGE_CLASSES]; /* null until used */
    struct profile_ration {
        int lanes_used;
        int posts_kept; /* counts the posts before until_ns */
        int64_t until_ns;
    } rations[2]; /* by direction */
};

/* Indexed by world rank. An item is null until a lane to that peer is first needed. */
extern OPAL_HIDDEN struct profile_pair **profile_pairs;
extern OPAL_HIDDEN unsigned profile_pair_count;

void profile_lanes_begin(int ranks);
struct profile_page *profile_lanes_open(int peer, uint32_t class);
void profile_lanes_note_post(struct cause_lane *lane, int64_t at_ns, uint32_t thread);

/* The page that holds the lanes of this peer and class, allocated on first use. Null if the peer is
 * not a rank of the job, or without memory. */
OPAL_INLINE struct profile_page *profile_page_of(int peer, uint32_t class)
{
    if (OPAL_UNLIKELY((unsigned)peer >= profile_pair_count)) {
        return nullptr;
    }
    const struct profile_pair *pair = profile_pairs[peer];
    struct profile_page *page =
        OPAL_LIKELY(pair != nullptr) ? pair->pages[class / PROFILE_PAGE_CLASSES] : nullptr;
    return OPAL_LIKELY(page != nullptr) ? page : profile_lanes_open(peer, class);
}

/* Null in the same cases as profile_page_of. */
OPAL_INLINE struct cause_lane *profile_lane_to(int peer, uint32_t class,
                                               enum cause_direction direction)
{
    struct profile_page *page = profile_page_of(peer, class);
    return OPAL_LIKELY(page != nullptr) ? &page->lanes[class % PROFILE_PAGE_CLASSES][direction]
                                        : nullptr;
}

/* Where the last tag sent on a lane is kept. The lane must come from profile_lane_to. */
OPAL_INLINE int *profile_last_tag_of(const struct cause_lane *lane)
{
    const uint32_t class = cause_class_of(lane->key);
    return &profile_pairs[cause_peer_of(lane->key)]
                ->pages[class / PROFILE_PAGE_CLASSES]
                ->last_tags[class % PROFILE_PAGE_CLASSES];
}

/* Records at_ns as a time of the lane's current operation, without advancing the lane's number. */
OPAL_INLINE void profile_lane_touch(struct cause_lane *lane, int64_t at_ns,
                                    const struct profile_thread *thread)
{
    if (OPAL_UNLIKELY(at_ns >= lane->due_ns)) {
        profile_lanes_note_post(lane, at_ns, thread->index);
    }
    /* Times can come out of order: a wildcard receive is posted when it completes, but with the
     * time at which it began. */
    lane->last_ns = OPAL_MAX(lane->last_ns, at_ns);
}

/* Returns the operation's number. */
OPAL_INLINE uint32_t profile_lane_post(struct cause_lane *lane, int64_t at_ns,
                                       const struct profile_thread *thread)
{
    lane->number++;
    profile_lane_touch(lane, at_ns, thread);
    return lane->number;
}

/* Adds a need: an operation that the thread's current call cannot end without. */
void profile_need(struct profile_thread *thread, uint64_t lane, uint32_t number);

/* Calls `visit` for each lane to a peer that has been used. Safe in signal handlers. */
void profile_lanes_visit(void (*visit)(void *context, const struct cause_lane *lane),
                         void *context);

/* The last number of each lane that has been used. False without memory. */
bool profile_lanes_list_totals(cause_need_list *totals);

#endif
