#include "mpi/profile/aiming.h"

#include "mpi/profile/matching.h"

OPAL_NOINLINE void profile_aim_at_comm(struct profile_aim *aim, MPI_Comm handle, struct comm *comm)
{
    comm = comm != nullptr ? comm : comm_if_known(&aim->memo, handle, (int64_t)wtime_ns());
    const bool is_locked = profile_matching_begin();
    struct profile_team *team = comm != nullptr ? profile_team_of(comm) : nullptr;
    if (team != nullptr && !team->has_asked_name) {
        profile_team_ask_name(team, handle);
    }
    if (team != nullptr && aim->partners == EVENT_NEIGHBORS) {
        profile_team_neighbors(comm);
    }
    profile_matching_end(is_locked);
    aim->comm = handle;
    aim->comm_state = team != nullptr ? comm : nullptr;
    aim->comm_generation =
        team != nullptr && aim->memo.comm == handle ? aim->memo.comm_generation : 0;
    aim->envelope.team = team;
}

OPAL_NOINLINE void profile_aim_at_any_peer(struct profile_aim *aim, int rank, int tag,
                                           enum cause_direction direction)
{
    const int peer =
        aim->comm_state != nullptr && rank >= 0 ? comm_world_rank(aim->comm_state, rank) : -1;
    if (peer >= 0 && tag >= 0) {
        const bool is_locked = profile_matching_begin();
        profile_aim_at_one_peer(aim, rank, tag, direction);
        profile_matching_end(is_locked);
        return;
    }
    aim->lanes[direction] = nullptr;
    if (direction == CAUSE_RECEIVE) {
        aim->envelope.source = peer;
        aim->is_wild = event_is_wild(rank, tag);
    } else {
        aim->receiver = peer;
    }
}

void profile_aim_at_object(struct profile_aim *aim, uint64_t kind, uint64_t handle)
{
    const bool is_locked = profile_matching_begin();
    aim->envelope.team =
        profile_team_of_object((struct argument_object){.kind = kind, .handle = handle});
    profile_matching_end(is_locked);
}
