/* Works out a call's aim (aim.h). This code is inlined in the wrappers, and passes on only single
 * fields of the event, so that the compiler need not build the event in memory. */
#ifndef MPI_PROFILE_AIMING_H
#define MPI_PROFILE_AIMING_H

#include "mpi/profile/lanes.h"
#include "mpi/profile/process.h"

/* If `comm` is null it is looked up from the handle, provided that is safe before the MPI call. */
void profile_aim_at_comm(struct profile_aim *aim, MPI_Comm handle, struct comm *comm);
void profile_aim_at_object(struct profile_aim *aim, uint64_t kind, uint64_t handle);
void profile_aim_at_any_peer(struct profile_aim *aim, int rank, int tag,
                             enum cause_direction direction);

/* For one rank of a known communicator, and one tag. */
OPAL_INLINE void profile_aim_at_one_peer(struct profile_aim *aim, int rank, int tag,
                                         enum cause_direction direction)
{
    const int peer = comm_world_rank(aim->comm_state, rank);
    const uint32_t class = profile_class_of(aim->envelope.team, tag);
    struct profile_page *page = profile_page_of(peer, class);
    aim->lanes[direction] = OPAL_LIKELY(page != nullptr)
                                ? &page->lanes[class % PROFILE_PAGE_CLASSES][direction]
                                : nullptr;
    if (direction == CAUSE_RECEIVE) {
        aim->envelope.source = peer;
        aim->is_wild = false;
        return;
    }
    aim->receiver = peer;
    if (OPAL_LIKELY(page != nullptr)) {
        page->last_tags[class % PROFILE_PAGE_CLASSES] = tag;
    }
}

OPAL_INLINE void profile_aim_at_peer(struct profile_aim *aim, int rank, int tag,
                                     enum cause_direction direction, bool is_on_new_comm)
{
    if (!is_on_new_comm && aim->ranks[direction] == rank && aim->envelope.tags[direction] == tag) {
        return;
    }
    aim->ranks[direction] = rank;
    aim->envelope.tags[direction] = tag;
    if (OPAL_LIKELY(rank >= 0 && tag >= 0 && aim->comm_state != nullptr && !profile.is_shared)) {
        profile_aim_at_one_peer(aim, rank, tag, direction);
    } else {
        profile_aim_at_any_peer(aim, rank, tag, direction);
    }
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
        profile_aim_at_object(aim, event->object.kind, event->object.handle);
    } else if (profile_is_on_comm(event->partners)) {
        const bool is_new =
            aim->comm != event->comm || aim->comm_generation != OPAL_LOAD(comm_generation);
        if (OPAL_UNLIKELY(is_new)) {
            profile_aim_at_comm(aim, event->comm, nullptr);
        }
        if (event->send.is_given) {
            profile_aim_at_peer(aim, event->send.rank, event->send.tag, CAUSE_SEND, is_new);
        }
        if (event->receive.is_given) {
            profile_aim_at_peer(aim, event->receive.rank, event->receive.tag, CAUSE_RECEIVE,
                                is_new);
        }
    }
}

/* Fills in an aim whose communicator was not known before the call. Use it only after the call has
 * succeeded, which proves the handle valid. */
OPAL_INLINE void profile_complete_aim(const struct event *event)
{
    struct profile_aim *aim = profile_aim_of(event);
    if (profile_is_on_comm(event->partners) && OPAL_UNLIKELY(aim->comm_state == nullptr)) {
        profile_aim_at_comm(aim, event->comm, comm_of(event, event->comm));
        if (event->send.is_given) {
            profile_aim_at_any_peer(aim, event->send.rank, event->send.tag, CAUSE_SEND);
        }
        if (event->receive.is_given) {
            profile_aim_at_any_peer(aim, event->receive.rank, event->receive.tag, CAUSE_RECEIVE);
        }
    }
}

#endif
