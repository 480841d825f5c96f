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

/* The communicator is null to have it found, if that is safe before the call. */
void profile_aim_anew(struct profile_aim *aim, MPI_Comm handle, struct comm *comm,
                      struct event_message send, struct event_message receive);
void profile_aim_at_object(struct profile_aim *aim, struct argument_object object);

OPAL_INLINE bool profile_aim_has(const struct profile_aim *aim, struct event_message message,
                                 enum cause_direction direction)
{
    return !message.is_given ||
           (aim->ranks[direction] == message.rank && aim->envelope.tags[direction] == message.tag);
}

OPAL_INLINE void profile_take_aim(const struct event *event)
{
    struct profile_aim *aim = profile_aim_of(event);
    if (event->form == EVENT_BLOCKING && event->partners != EVENT_NOBODY) {
        aim->partners = event->partners;
    }
    if (event->partners == EVENT_MEMBERS) {
        aim->envelope.root = event->root;
    }
    if (event->partners == EVENT_SHARERS || event->partners == EVENT_SHARERS_AGAIN) {
        profile_aim_at_object(aim, event->object);
    } else if (profile_is_on_comm(event->partners) &&
               OPAL_UNLIKELY(aim->comm != event->comm ||
                             aim->comm_generation != OPAL_LOAD(comm_generation) ||
                             !profile_aim_has(aim, event->send, CAUSE_SEND) ||
                             !profile_aim_has(aim, event->receive, CAUSE_RECEIVE))) {
        profile_aim_anew(aim, event->comm, NULL, event->send, event->receive);
    }
}

/* After a call that has succeeded, whose communicator has thus turned out to be good. */
OPAL_INLINE void profile_complete_aim(const struct event *event)
{
    struct profile_aim *aim = profile_aim_of(event);
    if (profile_is_on_comm(event->partners) && OPAL_UNLIKELY(aim->comm_generation == 0)) {
        profile_aim_anew(aim, event->comm, comm_of(event, event->comm), event->send,
                         event->receive);
    }
}

#endif
