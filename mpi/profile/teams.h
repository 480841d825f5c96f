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
    struct cause_lane *lane; /* own_lane, unless its making was not seen */
    uint32_t salt;           /* shifts the classes of a communicator's tags */
    struct cause_lane own_lane;
    int64_t weight; /* see cause_add_team */
    /* For telling what a rank waits for: */
    int members; /* 0 in the team that several communicators have in common */
    bool has_asked_name;
    char name[40];         /* may be empty */
    const char *last_call; /* on own_lane */

    bool knows_neighbors;
    profile_lane_list neighbors;        /* an item is null if that one has no lane */
    struct opal_map partitioned_counts; /* of the requests made so far, by their plain lanes */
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

/* The first of those that have not been freed, for the holder of that lock. */
const struct profile_team *profile_teams(void);

/* How something came to be. */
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
void profile_team_free(struct profile_team *team); /* which may be null; needs no lock */

/* A new communicator may not be usable yet, so its team is made by profile_team_of. */
void profile_team_expect(MPI_Comm handle, struct profile_birth birth);
struct profile_team *profile_team_meet(struct comm *comm);

OPAL_INLINE struct profile_team *profile_team_of(struct comm *comm)
{
    return OPAL_LIKELY(comm->tool_state != NULL) ? comm->tool_state : profile_team_meet(comm);
}

void profile_team_ask_name(struct profile_team *team, MPI_Comm handle);

/* For comms_begin. */
void profile_team_forget_comm(struct comm *comm);

/* The one team that all communicators of these members have in common. */
struct profile_team *profile_team_of_members(struct comm *comm);

/* Windows and files. Setting a team frees the one before, and null removes it. */
struct profile_team *profile_team_of_object(struct argument_object object);
void profile_team_set_object(struct argument_object object, struct profile_team *team);

/* Those of a communicator with a topology: to send on and to receive on. */
const profile_lane_list *profile_team_neighbors(struct comm *comm);

/* Of all the teams that there have been. */
void profile_teams_add_up(uint64_t sums[CAUSE_TEAM_SUMS]);

#endif
