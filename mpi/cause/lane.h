/* A lane is a series of operations that two ranks, or all members of a team, start in the same
 * order. (A team is the ranks of a communicator, a window or a file.) So operation n of a lane
 * matches operation n of the peer's lane for the opposite direction, or of each member's lane. To
 * start an operation is to "post" it.
 *
 * A lane's key has 52 bits, so that it stays exact when a JSON reader holds it as a double. */
#ifndef MPI_CAUSE_LANE_H
#define MPI_CAUSE_LANE_H

#include <stdint.h>

enum cause_direction {
    CAUSE_SEND,
    CAUSE_RECEIVE,
};

enum {
    /* Tags are folded into this many classes, with a lane for each. It is a prime, so that neither
     * consecutive tags nor round ones share a class. */
    CAUSE_TAG_CLASSES = 127,
    CAUSE_NEIGHBOR_CLASS = CAUSE_TAG_CLASSES,
    /* Lanes of these classes last the whole run. Each later class is one partitioned request. */
    CAUSE_LASTING_CLASSES,
    CAUSE_CLASS_BITS = 20,
};

static constexpr uint64_t CAUSE_TEAM_BIT = UINT64_C(1) << 51;

/* Starts zeroed, except for `key`, and for last_ns if the lane is created during the run. */
struct cause_lane {
    uint64_t key;
    int64_t last_ns;     /* of its last post */
    int64_t due_ns;      /* a post from this time on may be the first after an instant */
    uint32_t number;     /* of its last post; the first is 1 */
    uint32_t insertions; /* the count of posts that were numbered only after later ones */
};

static inline uint64_t cause_peer_key(int peer, uint32_t class, enum cause_direction direction)
{
    return ((uint64_t)peer << CAUSE_CLASS_BITS | class) << 1 | direction;
}

static inline uint64_t cause_team_key(uint64_t hash)
{
    return CAUSE_TEAM_BIT | (hash & (CAUSE_TEAM_BIT - 1));
}

static inline bool cause_is_team(uint64_t key)
{
    return key >= CAUSE_TEAM_BIT;
}

/* These four take only keys of point-to-point lanes, not those of teams. */

static inline int cause_peer_of(uint64_t key)
{
    return (int)(key >> (CAUSE_CLASS_BITS + 1));
}

static inline uint32_t cause_class_of(uint64_t key)
{
    return (uint32_t)(key >> 1) & ((1U << CAUSE_CLASS_BITS) - 1);
}

static inline enum cause_direction cause_direction_of(uint64_t key)
{
    return key & 1 ? CAUSE_RECEIVE : CAUSE_SEND;
}

/* The key that the peer has for the other end. */
static inline uint64_t cause_facing_key(uint64_t key, int own_rank)
{
    return cause_peer_key(own_rank, cause_class_of(key), cause_direction_of(key)) ^ 1;
}

/* number <= limit, allowing for numbers that wrap round. */
static inline bool cause_is_at_most(uint32_t number, uint32_t limit)
{
    return limit - number < UINT32_C(1) << 31;
}

#endif
