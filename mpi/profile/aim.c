#include "mpi/profile/aim.h"

#include "mpi/profile/matching.h"

static struct cause_lane *lane_for(struct comm *comm, struct event_message message,
                                   enum cause_direction direction)
{
    return comm != NULL && message.exists && !event_is_wild(message.rank, message.tag)
               ? profile_lane_of(comm, message, direction)
               : NULL;
}

static int world_rank_of(struct comm *comm, struct event_message message)
{
    return comm != NULL && message.exists && message.rank >= 0 ? comm_world_rank(comm, message.rank)
                                                               : -1;
}

OPAL_NOINLINE void profile_aim_anew(struct profile_aim *aim, MPI_Comm handle, struct comm *comm,
                                    struct event_message send, struct event_message receive)
{
    if (comm == NULL) {
        comm = OPAL_LIKELY(comm_is_in(&aim->memo, handle))
                   ? aim->memo.comm_state
                   : comm_if_known(&aim->memo, handle, (int64_t)wtime_ns());
    }
    const bool is_locked = profile_matching_begin();
    struct profile_team *team = comm != NULL ? profile_team_of(comm) : NULL;
    if (OPAL_UNLIKELY(team != NULL && !team->has_asked_name)) {
        profile_team_ask_name(team, handle);
    }
    if (OPAL_UNLIKELY(aim->partners == EVENT_NEIGHBORS) && team != NULL) {
        profile_team_neighbors(comm);
    }
    aim->comm = handle;
    aim->comm_generation = team != NULL && aim->memo.comm == handle ? aim->memo.comm_generation : 0;
    aim->ranks[CAUSE_SEND] = send.rank;
    aim->ranks[CAUSE_RECEIVE] = receive.rank;
    aim->envelope.team = team;
    aim->envelope.tags[CAUSE_SEND] = send.tag;
    aim->envelope.tags[CAUSE_RECEIVE] = receive.tag;
    aim->envelope.source = world_rank_of(comm, receive);
    aim->receiver = world_rank_of(comm, send);
    aim->is_wild = receive.exists && event_is_wild(receive.rank, receive.tag);
    aim->lanes[CAUSE_SEND] = lane_for(comm, send, CAUSE_SEND);
    aim->lanes[CAUSE_RECEIVE] = lane_for(comm, receive, CAUSE_RECEIVE);
    if (aim->lanes[CAUSE_SEND] != NULL) {
        *profile_last_tag_of(aim->lanes[CAUSE_SEND]) = send.tag;
    }
    profile_matching_end(is_locked);
}

void profile_aim_at_object(struct profile_aim *aim, struct argument_object object)
{
    const bool is_locked = profile_matching_begin();
    aim->envelope.team = profile_team_of_object(object);
    profile_matching_end(is_locked);
}
