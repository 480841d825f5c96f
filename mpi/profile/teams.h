/* A team is the ranks that make collectives together: on a communicator, a window or a file. All
 * its members work out the same key for its lane, without a message, from the lane and the number
 * of the collective that made it.
 *
 * Where threads may be in MPI at once, the caller holds the lock in matching.h. Functions that
 * return a pointer return null without memory. */
#ifndef MPI_PROFILE_TEAMS_H
#define MPI_PROFILE_TEAMS_H

#include "mpi/cause/analysis.h"
#include "mpi/interpose/comm.h"

typedef CAUSE_LIST_OF(struct cause_lane *) profile_lane_list;

struct profile_team {
    /* own_lane; or, if the communicator's creation was not seen, the lane of
     * profile_team_of_members. */
    struct cause_lane *lane;
    uint32_t salt; /* added to tags before they are folded into classes */
    struct cause_lane own_lane;
    int64_t weight; /* see cause_add_team */
    /* For reporting what a rank waits for: */
    int members; /* 0 in a team from profile_team_of_members */
    bool has_asked_name;
    char name[40];         /* may be empty */
    const char *last_call; /* the name of the last call posted on own_lane */

    bool knows_neighbors;
    profile_lane_list neighbors; /* an item is null if that neighbour has no lane */
    /* The number of partitioned requests made so far, by the key of their ordinary lane. */
    struct opal_map partitioned_counts;
    struct profile_team *next;
    struct profile_team **link; /* the pointer to this one */
};

OPAL_INLINE struct profile_team *profile_team_owning(struct cause_lane *lane)
{
    return (struct profile_team *)((char *)lane - offsetof(struct profile_team, own_lane));
}

OPAL_INLINE uint32_t profile_class_of(const struct profile_team *team, int tag)
{
    return ((uint32_t)tag + team->salt) % CAUSE_TAG_CLASSES;
}

/* Whoever holds this may look at the teams, the requests and any thread's call in progress, from
 * any thread. It is taken before any of their memory is freed or moved. */
extern OPAL_HIDDEN atomic_flag profile_freeing_lock;

/* The head of the list of live teams. The caller holds profile_freeing_lock. */
const struct profile_team *profile_teams(void);

/* The origin of a team: a seed for its key, on which all members agree, and the time of
 * creation. */
struct profile_birth {
    uint64_t seed;
    int64_t at_ns;
};

static inline struct profile_birth profile_birth_in(const struct cause_lane *lane, int64_t at_ns)
{
    return (struct profile_birth){.seed = opal_hash_mix(opal_hash_mix(lane->key, 0), lane->number),
                                  .at_ns = at_ns};
}

struct profile_team *profile_team_make(struct profile_birth birth, int64_t weight);
void profile_team_free(struct profile_team *team); /* accepts null; the caller needs no lock */

/* Remembers the origin of a new communicator. It may not be usable yet, as after MPI_Comm_idup, so
 * profile_team_of makes its team on first use. */
void profile_team_expect(MPI_Comm handle, struct profile_birth birth);
struct profile_team *profile_team_meet(struct comm *comm);

OPAL_INLINE struct profile_team *profile_team_of(struct comm *comm)
{
    return OPAL_LIKELY(comm->tool_state != nullptr) ? comm->tool_state : profile_team_meet(comm);
}

void profile_team_ask_name(struct profile_team *team, MPI_Comm handle);

/* Frees the communicator's team. This is the callback for comms_begin. */
void profile_team_forget_comm(struct comm *comm);

/* The one team that all communicators with the same members share. It serves where no parent's lane
 * can give a key, as when a communicator's creation was not seen. */
struct profile_team *profile_team_of_members(struct comm *comm);

/* Windows and files. Setting a team frees the one before, and null removes it. */
struct profile_team *profile_team_of_object(struct argument_object object);
void profile_team_set_object(struct argument_object object, struct profile_team *team);

/* The lanes to and from this rank's neighbours in the communicator's topology. */
const profile_lane_list *profile_team_neighbors(struct comm *comm);

/* Stores the checksums (see cause_add_team) of all teams, including those that have been freed. */
void profile_teams_add_up(uint64_t sums[CAUSE_TEAM_SUMS]);

#endif
