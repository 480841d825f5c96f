/* A lane is a series of operations that two ranks, or all members of a team, start in the same
 * order. So operation n of a lane matches operation n of the lane that faces it. To start an
 * operation is to "post" it.
 *
 * A lane's key has 52 bits, so that it is exact as a number in a file. */
#ifndef MPI_CAUSE_LANE_H
#define MPI_CAUSE_LANE_H

#include <stdbool.h>
#include <stdint.h>

enum cause_direction {
    CAUSE_SEND,
    CAUSE_RECEIVE,
};

enum {
    /* A prime, so that neither consecutive tags nor round ones fall together. */
    CAUSE_TAG_CLASSES = 127,
    CAUSE_NEIGHBOR_CLASS = CAUSE_TAG_CLASSES,
    /* Lanes of these classes last the whole run. Each later class is one partitioned request. */
    CAUSE_LASTING_CLASSES,
    CAUSE_CLASS_BITS = 20,
};

#define CAUSE_TEAM_BIT (UINT64_C(1) << 51)

/* Starts zeroed, but for its key and, if it begins in the middle of the run, last_ns. */
struct cause_lane {
    uint64_t key;
    int64_t last_ns;     /* of its last post */
    int64_t due_ns;      /* a post from this time on may be the first after an instant */
    uint32_t number;     /* of its last post; the first is 1 */
    uint32_t insertions; /* of posts that became known only after later ones */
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

/* These four are for the keys of peers. */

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

/* Numbers wrap round. */
static inline bool cause_is_at_most(uint32_t number, uint32_t limit)
{
    return limit - number < UINT32_C(1) << 31;
}

#endif
