#include "tools/analysis/stall.h"

#include <stdlib.h>

#include "tools/analysis/booking.h"
#include "tools/analysis/deadlock.h"
#include "tools/base/index.h"

struct study {
    const struct profile *profile;
    struct partners partners;
    struct opal_map crowds; /* how many ranks are at each place */
};

static uint64_t mix_text(uint64_t hash, const char *text)
{
    return opal_hash_mix(hash + 1, opal_hash_bytes(or_empty(text), strlen(or_empty(text))));
}

uint64_t stall_place_of(const struct profile_rank *rank)
{
    const profile_place_list *places =
        rank->in_call != nullptr ? &rank->in_call_places : &rank->backtrace;
    uint64_t hash = mix_text(mix_text(mix_text(0, rank->in_call), rank->ended), rank->doing);
    hash =
        opal_hash_mix(hash, map_key(rank->in_call != nullptr ? rank->in_site : rank->after_site));
    if (places->count > 0) {
        hash = mix_text(hash, rank->in_call != nullptr ? places->items->location
                                                       : places->items->function);
    }
    return hash;
}

static size_t crowd_around(const struct study *study, const struct profile_rank *rank)
{
    return *(const size_t *)memory_checked(opal_map_find(&study->crowds, 0, stall_place_of(rank)));
}

static bool stands_still(const struct profile_rank *rank)
{
    return rank->in_call != nullptr && rank->in_call_s >= PARTNERS_STILL_S;
}

static struct stall stall_at(const struct study *study, enum stall_kind kind,
                             const struct profile_rank *rank)
{
    struct stall stall = {
        .kind = kind, .rank = rank, .await = partners_main_await(&study->partners, rank)};
    stall.other =
        stall.await != nullptr ? partners_awaited_rank(&study->partners, stall.await) : NAN;
    return stall;
}

/* Null if it is not known. */
static const struct profile_rank *awaited_by(const struct study *study,
                                             const struct profile_rank *rank)
{
    const struct stall stall = stall_at(study, STALL_NONE, rank);
    const bool has_begun = stall.await == nullptr ||
                           partners_state(&study->partners, rank, stall.await) == PARTNER_HAS_BEGUN;
    return has_begun ? nullptr : lookup_rank(&study->partners.lookup, stall.other);
}

/* The first two different calls, or roots, that ranks have used for the same collective. */
struct ways {
    struct stall_side sides[2];
    const struct profile_rank *still; /* a rank that stands still in it */
    const struct profile_await *await;
};

static void add_way(struct ways *ways, const struct profile_rank *rank, const char *call,
                    double root)
{
    for (struct stall_side *side = ways->sides; call != nullptr && side < ways->sides + 2; side++) {
        if (side->rank == nullptr) {
            *side = (struct stall_side){.rank = rank, .call = call, .root = root};
        }
        if (strcmp(side->call, call) == 0 && !(side->root < root || side->root > root)) {
            side->ranks++;
            return;
        }
    }
}

static void add_ways(struct opal_map *all, const struct profile_rank *rank)
{
    LIST_EACH (await, rank->awaits) {
        if (await_is(await, "collective")) {
            struct ways *ways =
                MAP_AT(struct ways, *all, map_key(await->lane), map_key(await->number));
            add_way(ways, rank, await->call, await->root);
            ways->await = stands_still(rank) ? await : ways->await;
            ways->still = stands_still(rank) ? rank : ways->still;
        }
    }
}

static bool is_awaited(const struct profile_rank *rank, const struct profile_team *team)
{
    LIST_EACH (await, rank->awaits) {
        if (await->lane == team->lane && await->number == team->number) {
            return true;
        }
    }
    return false;
}

static struct stall find_mismatch(const struct study *study)
{
    struct opal_map all = {};
    struct stall stall = {.kind = STALL_NONE};
    LIST_EACH (rank, study->profile->ranks) {
        add_ways(&all, rank);
    }
    /* Includes ranks that have already returned from their call for that collective. */
    LIST_EACH (rank, study->profile->ranks) {
        LIST_EACH (team, rank->teams) {
            struct ways *ways = opal_map_find(&all, map_key(team->lane), map_key(team->number));
            if (ways != nullptr && !is_awaited(rank, team)) {
                add_way(ways, rank, team->call, NAN);
            }
        }
    }
    MAP_EACH (const struct ways, ways, all) {
        if (ways->still != nullptr && ways->sides[1].rank != nullptr &&
            (stall.await == nullptr || ways->await->number < stall.await->number)) {
            const bool is_second_fewer = ways->sides[1].ranks <= ways->sides[0].ranks;
            stall = (struct stall){
                .kind = STALL_MISMATCH,
                .rank = ways->sides[is_second_fewer].rank,
                .other = ways->sides[!is_second_fewer].rank->rank,
                .await = ways->await,
                .sides = {ways->sides[is_second_fewer], ways->sides[!is_second_fewer]}};
        }
    }
    opal_map_free(&all);
    return stall;
}

static bool is_at_its_end(const struct profile_rank *rank)
{
    return strcmp(or_empty(rank->in_call), "MPI_Finalize") == 0 ||
           strcmp(or_empty(rank->in_call), "MPI_Session_finalize") == 0;
}

/* Follows the chain of who waits for whom, while `goes_on` is true for the next rank, and returns
 * the last rank. If the chain ends in a cycle, that rank is on the cycle. */
static const struct profile_rank *follow(const struct study *study, const struct profile_rank *rank,
                                         const bool *goes_on)
{
    const struct profile_rank *ranks = study->profile->ranks.items;
    bool *is_seen = memory_allocate(study->profile->ranks.count, sizeof *is_seen);
    const struct profile_rank *next = nullptr;
    while (!is_seen[rank - ranks] && (next = awaited_by(study, rank)) != nullptr &&
           goes_on[next - ranks]) {
        is_seen[rank - ranks] = true;
        rank = next;
    }
    free(is_seen);
    return rank;
}

static struct stall explain_circle(const struct study *study, const struct profile_rank *start)
{
    const struct profile_rank *oddest = start;
    const struct profile_rank *rank = start;
    size_t length = 0;
    do {
        const struct profile_rank *next = awaited_by(study, rank);
        if (next == nullptr || length++ > study->profile->ranks.count) {
            return stall_at(study, STALL_NO_SENDER, rank);
        }
        if (is_at_its_end(next) && !is_at_its_end(rank)) {
            return stall_at(study, STALL_NEVER_CAME, rank);
        }
        const size_t crowds[] = {crowd_around(study, rank), crowd_around(study, oddest)};
        oddest = crowds[0] < crowds[1] || (crowds[0] == crowds[1] && rank->rank < oddest->rank)
                     ? rank
                     : oddest;
        rank = next;
    } while (rank != start);
    struct stall stall = stall_at(study, STALL_CYCLE, oddest);
    stall.cycle_length = length;
    return stall;
}

static struct stall find_deadlock(const struct study *study)
{
    const struct profile *profile = study->profile;
    const bool *is_stuck = study->partners.is_stuck;
    const struct profile_rank *oddest = nullptr;
    size_t count = 0;
    bool is_polling = false;
    bool allows_threads = false;
    LIST_EACH (rank, profile->ranks) {
        if (is_stuck[rank - profile->ranks.items]) {
            oddest = oddest == nullptr || crowd_around(study, rank) < crowd_around(study, oddest)
                         ? rank
                         : oddest;
            is_polling |= rank->polls == FLAG_YES;
            allows_threads |= rank->allows_threads == FLAG_YES;
            count++;
        }
    }
    struct stall stall = oddest != nullptr ? explain_circle(study, follow(study, oddest, is_stuck))
                                           : (struct stall){.kind = STALL_NONE};
    stall.ranks = count;
    stall.is_polling = is_polling;
    stall.allows_threads = allows_threads;
    return stall;
}

/* Reports a wait only if it is clearly longer than the longest completed call. */
static struct stall find_long_wait(const struct study *study)
{
    const struct profile *profile = study->profile;
    bool *is_still = memory_allocate(profile->ranks.count, sizeof *is_still);
    const struct profile_rank *longest = nullptr;
    double usual_s = 0;
    size_t count = 0;
    LIST_EACH (call, profile->calls) {
        usual_s = fmax(usual_s, call->figures.max_s);
    }
    LIST_EACH (rank, profile->ranks) {
        is_still[rank - profile->ranks.items] = stands_still(rank);
        count += stands_still(rank);
        if (stands_still(rank) && !isnan(rank->saved_s) &&
            (longest == nullptr || rank->in_call_s > longest->in_call_s)) {
            longest = rank;
        }
    }
    struct stall stall = {.kind = STALL_NONE};
    if (longest != nullptr && longest->in_call_s > fmin(2 * usual_s, usual_s + 10)) {
        stall = stall_at(study, STALL_HELD_UP, follow(study, longest, is_still));
        stall.ranks = count;
        stall.longest_s = longest->in_call_s;
    }
    free(is_still);
    return stall;
}

static bool has_call_in_progress(const struct profile *profile)
{
    LIST_EACH (rank, profile->ranks) {
        if (rank->in_call != nullptr && !isnan(rank->saved_s)) {
            return true;
        }
    }
    return false;
}

struct stall stall_of(const struct profile *profile)
{
    if (!has_call_in_progress(profile)) {
        return (struct stall){.kind = STALL_NONE};
    }
    struct study study = {.profile = profile, .partners = deadlock_find(profile)};
    LIST_EACH (rank, profile->ranks) {
        ++*MAP_AT(size_t, study.crowds, 0, stall_place_of(rank));
    }
    struct stall stall = find_mismatch(&study);
    stall = stall.kind != STALL_NONE ? stall : find_deadlock(&study);
    stall = stall.kind != STALL_NONE ? stall : find_long_wait(&study);
    opal_map_free(&study.crowds);
    partners_close(&study.partners);
    return stall;
}

/* How much of the current call is certainly waiting. If the partner's file is older, the time since
 * it was saved is left out, because the partner may have arrived since. */
static double proven_wait_s(const struct partners *partners, const struct profile_rank *rank,
                            bool is_stuck)
{
    const struct profile_await *await = partners_main_await(partners, rank);
    if (is_stuck) {
        return rank->in_call_s;
    }
    if (await == nullptr || await_is(await, "send") ||
        partners_state(partners, rank, await) != PARTNER_IS_MISSING) {
        return 0;
    }
    const struct profile_rank *other =
        lookup_rank(&partners->lookup, partners_awaited_rank(partners, await));
    return other != nullptr ? fmax(rank->in_call_s - fmax(rank->saved_s - other->saved_s, 0), 0)
                            : 0;
}

void stall_book_calls_in_progress(struct profile *profile)
{
    if (!has_call_in_progress(profile)) {
        return;
    }
    struct partners partners = deadlock_find(profile);
    struct index calls = booking_index_calls(profile);
    LIST_EACH (rank, profile->ranks) {
        struct profile_site *site = lookup_whole_site(&partners.lookup, rank->in_site);
        if (site == nullptr || rank->polls == FLAG_YES || !(rank->in_call_s > 0)) {
            continue;
        }
        const double wait_s =
            profile->waits_analysed == FLAG_YES
                ? proven_wait_s(&partners, rank, partners.is_stuck[rank - profile->ranks.items])
                : 0;
        booking_add(&partners.lookup, &calls, rank->in_site,
                    (struct booking){.time_s = rank->in_call_s,
                                     .wait_s = wait_s,
                                     .undecided_s = rank->in_call_s - wait_s});
        rank->wait_s += wait_s;
        rank->undecided_s = fmax(rank->undecided_s - wait_s, 0);
    }
    index_free(&calls);
    partners_close(&partners);
}
