/* A call's aim is its communicator, peers and lanes, worked out before the call is made. So a rank
 * that hangs can report what it is waiting for without calling MPI. Each site caches the aim of its
 * last call, since the next call will probably have the same. */
#ifndef MPI_PROFILE_AIM_H
#define MPI_PROFILE_AIM_H

#include "mpi/interpose/comm.h"
#include "mpi/profile/teams.h"

/* What a report shows to identify an operation. */
struct profile_envelope {
    const char *call;
    /* Of its communicator, window or file; may be null, or already freed. */
    struct profile_team *team;
    int tags[2]; /* by direction */
    int source;  /* a world rank; negative for any source */
    int root;    /* negative if it has none */
};

struct profile_aim {
    struct event_memo memo; /* must be the first member, for profile_aim_of */
    MPI_Comm comm;
    uint64_t comm_generation; /* 0 if the communicator was not known */
    struct comm *comm_state;  /* null if the communicator was not known */
    int ranks[2];             /* as the program passed them, by direction */
    struct profile_envelope envelope;
    struct cause_lane *lanes[2];  /* null if there is no message, or its partner cannot be told */
    int receiver;                 /* a world rank; negative if there is none */
    bool is_wild;                 /* it receives from any source or with any tag */
    enum event_partners partners; /* whom the call waits for */
};

OPAL_INLINE struct profile_aim *profile_aim_of(const struct event *event)
{
    return (struct profile_aim *)event->memo;
}

OPAL_INLINE bool profile_is_on_comm(enum event_partners partners)
{
    return partners >= EVENT_PEERS && partners <= EVENT_NEIGHBORS;
}

#endif
