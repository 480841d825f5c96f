#include "mpi/profile/lanes.h"

#include <errno.h>
#include <stdlib.h>

struct profile_pair **profile_pairs;
unsigned profile_pair_count;

void profile_lanes_begin(int ranks)
{
    profile_pairs = calloc((size_t)ranks, sizeof(void *));
    profile_pair_count = profile_pairs != NULL ? (unsigned)ranks : 0;
}

OPAL_COLD struct profile_pair *profile_lanes_meet(int peer)
{
    const int saved_errno = errno;
    struct profile_pair *pair = calloc(1, sizeof *pair);
    for (uint32_t class = 0; pair != NULL && class < CAUSE_LASTING_CLASSES; class ++) {
        pair->lanes[class][CAUSE_SEND].key = cause_peer_key(peer, class, CAUSE_SEND);
        pair->lanes[class][CAUSE_RECEIVE].key = cause_peer_key(peer, class, CAUSE_RECEIVE);
    }
    if (pair != NULL) {
        profile_snapshots_allow_for_peer();
    }
    errno = saved_errno;
    return profile_pairs[peer] = pair;
}

OPAL_NOINLINE void profile_need(struct profile_thread *thread, uint64_t lane, uint32_t number)
{
    const struct cause_need need = {.lane = lane, .number = number};
    thread->has_unknown_needs |= !CAUSE_ADD(thread->needs, &need);
}

bool profile_lanes_list_totals(cause_need_list *totals)
{
    bool is_whole = true;
    for (unsigned peer = 0; peer < profile_pair_count; peer++) {
        for (int i = 0; profile_pairs[peer] != NULL && i < 2 * CAUSE_LASTING_CLASSES; i++) {
            const struct cause_lane *lane = &profile_pairs[peer]->lanes[i / 2][i % 2];
            const struct cause_need total = {.lane = lane->key, .number = lane->number};
            is_whole &= lane->number == 0 || CAUSE_ADD(*totals, &total);
        }
    }
    return is_whole;
}
