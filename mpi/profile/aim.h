/* Whom a call is aimed at, worked out before it is made. So a rank that hangs can say what it is
 * waiting for, without a call to MPI. Each site keeps the aim of its last call, which the next will
 * probably have too. */
#ifndef MPI_PROFILE_AIM_H
#define MPI_PROFILE_AIM_H

#include "mpi/interpose/comm.h"
#include "mpi/profile/teams.h"

/* What people know an operation by. */
struct profile_envelope {
    const char *call;
    struct profile_team *team; /* of its communicator, window or file. It may be null, or gone */
    int tags[2];               /* by direction */
    int source;                /* among the job's ranks; negative for any */
    int root;                  /* negative if it has none */
};

struct profile_aim {
    struct event_memo memo; /* stays first */
    MPI_Comm comm;
    uint64_t comm_generation; /* 0 if the communicator was not known */
    struct comm *comm_state;  /* null if so */
    int ranks[2];             /* as they were given, by direction */
    struct profile_envelope envelope;
    struct cause_lane *lanes[2];  /* null if there is no message, or its partner cannot be told */
    int receiver;                 /* among the job's ranks; negative if there is none */
    bool is_wild;                 /* it receives from any source or with any tag */
    enum event_partners partners; /* that it waits for */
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
