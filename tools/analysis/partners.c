#include "tools/analysis/partners.h"

#include <stdlib.h>

#include "mpi/cause/lane.h"
#include "mpi/cause/list.h"

bool await_is(const struct profile_await *await, const char *what)
{
    return strcmp(or_empty(await->what), what) == 0;
}

static uint32_t as_number(double number)
{
    return (uint32_t)map_key(number);
}

static bool is_behind(double count, double number)
{
    return !cause_is_at_most(as_number(number), as_number(count));
}

static double *count_at(struct partners *partners, const struct profile_rank *rank, double lane)
{
    return MAP_AT(double, partners->counts, map_key(rank->rank), map_key(lane));
}

double partners_count(const struct partners *partners, const struct profile_rank *rank, double lane)
{
    const double *count = opal_map_find(&partners->counts, map_key(rank->rank), map_key(lane));
    if (count != nullptr) {
        return *count;
    }
    return rank->has_all_lanes == FLAG_YES && !cause_is_team(map_key(lane)) ? 0 : -1;
}

static struct partners_team *team_at(struct partners *partners, double lane)
{
    const size_t count = partners->teams.count;
    struct partners_team *team = MAP_AT(struct partners_team, partners->teams, 0, map_key(lane));
    team->index = partners->teams.count > count ? count : team->index;
    return team;
}

static void add_member(struct partners *partners, struct profile_rank *rank, double lane,
                       double count)
{
    if (partners_count(partners, rank, lane) < 0) {
        *LIST_ADD(team_at(partners, lane)->members) = rank;
        *count_at(partners, rank, lane) = fmax(count, 0);
    }
}

static void count_operations(struct partners *partners, struct profile_rank *rank)
{
    for (size_t i = 0; i + LANE_NUMBERS <= rank->lanes.count; i += LANE_NUMBERS) {
        *count_at(partners, rank, rank->lanes.items[i]) = fmax(rank->lanes.items[i + 1], 0);
    }
    LIST_EACH (team, rank->teams) {
        add_member(partners, rank, team->lane, team->number);
    }
    LIST_EACH (await, rank->awaits) {
        if (await_is(await, "collective")) {
            struct partners_team *team = team_at(partners, await->lane);
            add_member(partners, rank, await->lane, await->number);
            team->most_awaited = fmax(team->most_awaited, await->number);
        }
        /* A loop that sleeps between its polls is in no call, and has begun nothing. */
        if (await->uncounted == FLAG_YES && rank->in_call != nullptr && rank->polls != FLAG_YES) {
            *count_at(partners, rank, await->lane) = fmax(await->number, 0);
        }
    }
}

static bool is_wild(const struct profile_await *await)
{
    return await_is(await, "receive") && isnan(await->lane);
}

static double facing_lane(const struct profile_rank *rank, double lane)
{
    return (double)cause_facing_key(map_key(lane) % CAUSE_TEAM_BIT, (int)rank->rank);
}

static uint64_t wildcard_key(double source, double tag_class)
{
    return map_key(source) << 32 ^ (map_key(tag_class) & UINT32_MAX);
}

/* Records in on_their_way that a lane has messages that were sent but not counted as received. A
 * wildcard receive that could match one proves no stall: the receiver's file may be older than the
 * sender's, and its receive long over. */
static void note_unreceived(struct partners *partners, const struct profile_rank *sender,
                            double lane)
{
    const uint64_t key = map_key(lane);
    const struct profile_rank *receiver =
        !cause_is_team(key) && cause_direction_of(key) == CAUSE_SEND
            ? lookup_rank(&partners->lookup, cause_peer_of(key))
            : nullptr;
    if (receiver == nullptr ||
        !is_behind(fmax(partners_count(partners, receiver, facing_lane(sender, lane)), 0),
                   partners_count(partners, sender, lane))) {
        return;
    }
    for (int i = 0; i < 4; i++) {
        MAP_AT(
            bool, partners->on_their_way, map_key(receiver->rank),
            wildcard_key(i / 2 == 0 ? sender->rank : NAN, i % 2 == 0 ? cause_class_of(key) : NAN));
    }
}

static enum partner_state wildcard_state(const struct partners *partners,
                                         const struct profile_rank *rank,
                                         const struct profile_await *await)
{
    return partners->lacks_lanes ||
                   opal_map_find(&partners->on_their_way, map_key(rank->rank),
                                 wildcard_key(await->peer, await->tag_class)) != nullptr
               ? PARTNER_UNKNOWN
               : PARTNER_IS_MISSING;
}

/* A wildcard receive is counted only when it ends, so a long transfer to it would seem to have no
 * receiver. */
static void match_wildcards(struct partners *partners, const struct profile_rank *sender)
{
    enum {
        MOST_TRIED = 64
    };
    LIST_EACH (send, sender->awaits) {
        const struct profile_rank *peer =
            await_is(send, "send") && partners_state(partners, sender, send) == PARTNER_IS_MISSING
                ? lookup_rank(&partners->lookup, send->peer)
                : nullptr;
        for (size_t i = 0; peer != nullptr && i < peer->awaits.count && i < MOST_TRIED; i++) {
            const struct profile_await *receive = &peer->awaits.items[i];
            if (is_wild(receive) && receive->comm_lane == send->comm_lane &&
                (isnan(receive->peer) || receive->peer == sender->rank) &&
                (isnan(receive->tag) || receive->tag == send->tag)) {
                MAP_AT(bool, partners->taken, 0, (uintptr_t)send);
                MAP_AT(bool, partners->taken, 0, (uintptr_t)receive);
            }
        }
    }
}

static void find_last_members(struct partners *partners)
{
    for (size_t i = 0; i < partners->teams.capacity; i++) {
        struct partners_team *team = partners->teams.slots[i].value;
        for (size_t j = 0; team != nullptr && j < team->members.count; j++) {
            struct profile_rank *member = team->members.items[j];
            const double count =
                partners_count(partners, member, (double)partners->teams.slots[i].second);
            /* Among members with equal counts, one outside MPI is preferred, since it is not itself
             * waiting. */
            if (team->last == nullptr || count < team->last_count ||
                (count == team->last_count && member->in_call == nullptr &&
                 team->last->in_call != nullptr)) {
                team->last = member;
                team->last_count = count;
            }
        }
    }
}

struct partners partners_open(const struct profile *profile)
{
    struct partners partners = {.lookup = lookup_open(profile)};
    LIST_EACH (rank, profile->ranks) {
        count_operations(&partners, rank);
    }
    find_last_members(&partners);
    LIST_EACH (rank, profile->ranks) {
        match_wildcards(&partners, rank);
        partners.lacks_lanes |= rank->has_all_lanes == FLAG_NO;
        for (size_t i = 0; i + LANE_NUMBERS <= rank->lanes.count; i += LANE_NUMBERS) {
            note_unreceived(&partners, rank, rank->lanes.items[i]);
        }
        LIST_EACH (await, rank->awaits) {
            note_unreceived(&partners, rank, await->lane);
        }
    }
    return partners;
}

void partners_close(struct partners *partners)
{
    MAP_EACH (struct partners_team, team, partners->teams) {
        free(team->members.items);
    }
    opal_map_free(&partners->teams);
    opal_map_free(&partners->counts);
    opal_map_free(&partners->taken);
    opal_map_free(&partners->on_their_way);
    free(partners->is_stuck);
    lookup_close(&partners->lookup);
}

const struct partners_team *partners_team_of(const struct partners *partners,
                                             const struct profile_await *await)
{
    return await_is(await, "collective") ? opal_map_find(&partners->teams, 0, map_key(await->lane))
                                         : nullptr;
}

enum partner_state partners_state(const struct partners *partners, const struct profile_rank *rank,
                                  const struct profile_await *await)
{
    const struct partners_team *team = partners_team_of(partners, await);
    if (opal_map_find(&partners->taken, 0, (uintptr_t)await) != nullptr) {
        return PARTNER_HAS_BEGUN;
    }
    if (is_wild(await)) {
        return wildcard_state(partners, rank, await);
    }
    if (team != nullptr && is_behind(team->last_count, await->number)) {
        return PARTNER_IS_MISSING;
    }
    if (team != nullptr) {
        return (double)team->members.count >= await->members ? PARTNER_HAS_BEGUN : PARTNER_UNKNOWN;
    }
    const struct profile_rank *peer = lookup_rank(&partners->lookup, await->peer);
    const double count = peer != nullptr && !isnan(await->lane)
                             ? partners_count(partners, peer, facing_lane(rank, await->lane))
                             : -1;
    if (count < 0) {
        return PARTNER_UNKNOWN;
    }
    return is_behind(count, await->number) ? PARTNER_IS_MISSING : PARTNER_HAS_BEGUN;
}

static bool awaits_stuck_rank(const struct partners *partners, const struct profile_await *await)
{
    const struct profile_rank *peer = lookup_rank(&partners->lookup, await->peer);
    return partners->is_stuck != nullptr && peer != nullptr && await_is(await, "receive") &&
           partners->is_stuck[peer - partners->lookup.profile->ranks.items];
}

/* Sends get less weight, since a send can complete before its receive has begun. */
const struct profile_await *partners_main_await(const struct partners *partners,
                                                const struct profile_rank *rank)
{
    static const int weights[] = {
        [PARTNER_HAS_BEGUN] = 1, [PARTNER_UNKNOWN] = 4, [PARTNER_IS_MISSING] = 7};
    const struct profile_await *best = nullptr;
    int best_weight = 0;
    LIST_EACH (await, rank->awaits) {
        const int weight = weights[partners_state(partners, rank, await)] +
                           !await_is(await, "send") + awaits_stuck_rank(partners, await);
        if (weight > best_weight) {
            best = await;
            best_weight = weight;
        }
    }
    return best;
}

double partners_awaited_rank(const struct partners *partners, const struct profile_await *await)
{
    const struct partners_team *team = partners_team_of(partners, await);
    const struct profile *profile = partners->lookup.profile;
    if (team == nullptr) {
        return await->peer;
    }
    if (team->last != nullptr && is_behind(team->last_count, await->number)) {
        return team->last->rank;
    }
    /* If all ranks are members, the late one must be a rank that has left no file. */
    size_t missing = 0;
    CAUSE_SEARCH(missing, 0, profile->ranks.count,
                 profile->ranks.items[missing].rank > (double)missing);
    return await->members == profile->size && (double)missing < profile->size ? (double)missing
                                                                              : NAN;
}

double partners_other_tag(const struct partners *partners, const struct profile_rank *rank,
                          const struct profile_await *await)
{
    const struct profile_rank *peer = lookup_rank(&partners->lookup, await->peer);
    for (size_t i = 0;
         peer != nullptr && await_is(await, "receive") && i + LANE_NUMBERS <= peer->lanes.count;
         i += LANE_NUMBERS) {
        const double *lane = &peer->lanes.items[i];
        const uint64_t key = map_key(lane[0]) % CAUSE_TEAM_BIT;
        const double received = partners_count(partners, rank, facing_lane(peer, lane[0]));
        if (cause_peer_of(key) == rank->rank && cause_direction_of(key) == CAUSE_SEND &&
            cause_class_of(key) < CAUSE_TAG_CLASSES && received >= 0 &&
            is_behind(received, lane[1])) {
            return lane[2];
        }
    }
    return NAN;
}
