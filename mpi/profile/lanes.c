#include "mpi/profile/lanes.h"

#include <errno.h>
#include <stdlib.h>

enum {
    /* A program that numbers its messages by their tags uses every lane in turn, and would fill the
     * log. Its partner can be waiting only for the first few posts after an instant. So once more
     * than MANY_LANES lanes to a peer are in use, only POSTS_KEPT_OF_MANY posts are logged after
     * each instant. */
    MANY_LANES = 32,
    POSTS_KEPT_OF_MANY = 8,
};

struct profile_pair **profile_pairs;
unsigned profile_pair_count;

void profile_lanes_begin(int ranks)
{
    profile_pairs = calloc((size_t)ranks, sizeof(void *));
    profile_pair_count = profile_pairs != nullptr ? (unsigned)ranks : 0;
}

OPAL_COLD struct profile_page *profile_lanes_open(int peer, uint32_t class)
{
    const int saved_errno = errno;
    if (profile_pairs[peer] == nullptr &&
        (profile_pairs[peer] = calloc(1, sizeof **profile_pairs)) != nullptr) {
        profile_snapshots_allow_for_peer();
    }
    struct profile_page *page = profile_pairs[peer] != nullptr ? calloc(1, sizeof *page) : nullptr;
    errno = saved_errno;
    if (page == nullptr) {
        return nullptr;
    }
    const uint32_t first = class - class % PROFILE_PAGE_CLASSES;
    for (uint32_t i = 0; i < PROFILE_PAGE_CLASSES; i++) {
        page->lanes[i][CAUSE_SEND].key = cause_peer_key(peer, first + i, CAUSE_SEND);
        page->lanes[i][CAUSE_RECEIVE].key = cause_peer_key(peer, first + i, CAUSE_RECEIVE);
    }
    return profile_pairs[peer]->pages[class / PROFILE_PAGE_CLASSES] = page;
}

OPAL_NOINLINE void profile_lanes_note_post(struct cause_lane *lane, int64_t at_ns, uint32_t thread)
{
    if (cause_is_team(lane->key) || cause_class_of(lane->key) >= CAUSE_TAG_CLASSES) {
        profile_snapshots_post(lane, at_ns, thread);
        return;
    }
    struct profile_ration *ration =
        &profile_pairs[cause_peer_of(lane->key)]->rations[cause_direction_of(lane->key)];
    ration->lanes_used += lane->due_ns == 0;
    ration->posts_kept = at_ns < ration->until_ns ? ration->posts_kept + 1 : 1;
    if (ration->lanes_used > MANY_LANES && ration->posts_kept > POSTS_KEPT_OF_MANY) {
        lane->due_ns = ration->until_ns;
        return;
    }
    profile_snapshots_post(lane, at_ns, thread);
    ration->until_ns = OPAL_MAX(ration->until_ns, lane->due_ns);
}

OPAL_NOINLINE void profile_need(struct profile_thread *thread, uint64_t lane, uint32_t number)
{
    const struct cause_need need = {.lane = lane, .number = number};
    thread->has_unknown_needs |= !CAUSE_ADD(thread->needs, &need);
}

void profile_lanes_visit(void (*visit)(void *context, const struct cause_lane *lane), void *context)
{
    for (unsigned peer = 0; peer < profile_pair_count; peer++) {
        for (int i = 0; profile_pairs[peer] != nullptr && i < 2 * CAUSE_LASTING_CLASSES; i++) {
            const struct profile_page *page =
                profile_pairs[peer]->pages[i / 2 / PROFILE_PAGE_CLASSES];
            const struct cause_lane *lane =
                page != nullptr ? &page->lanes[i / 2 % PROFILE_PAGE_CLASSES][i % 2] : nullptr;
            if (lane != nullptr && lane->number != 0) {
                visit(context, lane);
            }
        }
    }
}

struct listing {
    cause_need_list *totals;
    bool is_whole;
};

static void list_total(void *context, const struct cause_lane *lane)
{
    struct listing *listing = context;
    const struct cause_need total = {.lane = lane->key, .number = lane->number};
    listing->is_whole &= CAUSE_ADD(*listing->totals, &total);
}

bool profile_lanes_list_totals(cause_need_list *totals)
{
    struct listing listing = {.totals = totals, .is_whole = true};
    profile_lanes_visit(list_total, &listing);
    return listing.is_whole;
}
