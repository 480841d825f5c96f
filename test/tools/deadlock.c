/* Made-up programs are run step by step, and each rank's figures are taken at a moment of its own.
 * A rank that is called stuck must indeed never go on; and when none can, all must be called so. */
#include "tools/analysis/deadlock.h"

#include <stdlib.h>

#include "mpi/cause/lane.h"
#include "test/support/tap.h"

enum {
    MOST_RANKS = 6,
    MOST_STEPS = 12,
    PROGRAMS = 40000,
    BARRIER = -1,
};

/* A send waits for its receive, and a barrier for all. */
struct step {
    int peer; /* or BARRIER */
    enum cause_direction direction;
    bool is_wild; /* its rank does not know the peer, and counts it only when it ends */
};

struct rank {
    struct step steps[MOST_STEPS + 1];
    int count;
    int next;
    bool is_inside;
    int begun[MOST_RANKS][2];
    int barriers;
    int saved_at; /* the step that it was at */
};

static struct rank ranks[MOST_RANKS];
static int size;
static uint64_t seed;

static int below(int limit)
{
    return (int)(opal_hash_mix(opal_hash_mix(++seed, 1), 2) % (uint64_t)limit);
}

static void add_step(int rank, struct step step, bool is_sound)
{
    if (is_sound || below(12) != 0) {
        ranks[rank].steps[ranks[rank].count++] = step;
    }
}

static void make_up(bool is_sound, bool has_wildcards)
{
    size = 2 + below(MOST_RANKS - 1);
    memset(ranks, 0, sizeof ranks);
    for (int i = 0; i <= MOST_STEPS; i++) {
        const int from = below(size);
        const int to = (from + 1 + below(size - 1)) % size;
        const bool is_barrier = i == MOST_STEPS || below(5) == 0;
        for (int rank = 0; is_barrier && rank < size; rank++) {
            add_step(rank, (struct step){.peer = BARRIER}, is_sound);
        }
        if (!is_barrier) {
            add_step(from, (struct step){.peer = to, .direction = CAUSE_SEND}, is_sound);
            add_step(to,
                     (struct step){.peer = from,
                                   .direction = CAUSE_RECEIVE,
                                   .is_wild = has_wildcards && below(2) == 0},
                     is_sound);
        }
    }
}

static bool can_move(int own)
{
    const struct rank *rank = &ranks[own];
    if (rank->next == rank->count || !rank->is_inside) {
        return rank->next < rank->count;
    }
    const struct step step = rank->steps[rank->next];
    bool has_all = true;
    for (int other = 0; other < size; other++) {
        has_all &= ranks[other].barriers >= rank->barriers;
    }
    return step.peer == BARRIER ? has_all
                                : ranks[step.peer].begun[own][!step.direction] >=
                                      rank->begun[step.peer][step.direction];
}

/* False if no rank can. */
static bool move_one(void)
{
    const int first = below(size);
    for (int i = 0; i < size; i++) {
        struct rank *rank = &ranks[(first + i) % size];
        if (can_move((first + i) % size)) {
            const struct step step = rank->steps[rank->next];
            *(step.peer == BARRIER ? &rank->barriers : &rank->begun[step.peer][step.direction]) +=
                !rank->is_inside;
            rank->next += rank->is_inside;
            rank->is_inside = !rank->is_inside;
            return true;
        }
    }
    return false;
}

static void save(int own, struct profile_rank *saved)
{
    struct rank *rank = &ranks[own];
    const double team = (double)cause_team_key(1);
    record_free(&profile_rank_record, saved);
    rank->saved_at = rank->next;
    saved->rank = own;
    saved->has_all_lanes = FLAG_YES;
    *LIST_ADD(saved->teams) = (struct profile_team){.lane = team, .number = rank->barriers};
    for (int peer = 0; peer < size; peer++) {
        for (enum cause_direction direction = CAUSE_SEND; direction <= CAUSE_RECEIVE; direction++) {
            *LIST_ADD(saved->lanes) = (double)cause_peer_key(peer, 0, direction);
            *LIST_ADD(saved->lanes) = rank->begun[peer][direction];
            *LIST_ADD(saved->lanes) = 0;
        }
    }
    if (!rank->is_inside) {
        return;
    }
    const struct step step = rank->steps[rank->next];
    const char *direction = step.direction == CAUSE_SEND ? "send" : "receive";
    saved->in_call = memory_copy_text("MPI_Call");
    saved->in_call_s = 5;
    if (step.is_wild) {
        saved->lanes.items[(2 * step.peer + CAUSE_RECEIVE) * LANE_NUMBERS + 1]--;
        *LIST_ADD(saved->awaits) = (struct profile_await){.what = memory_copy_text(direction),
                                                          .peer = NAN,
                                                          .tag = NAN,
                                                          .tag_class = NAN,
                                                          .lane = NAN};
        return;
    }
    *LIST_ADD(saved->awaits) =
        step.peer == BARRIER
            ? (struct profile_await){.what = memory_copy_text("collective"),
                                     .members = size,
                                     .peer = NAN,
                                     .lane = team,
                                     .number = rank->barriers}
            : (struct profile_await){.what = memory_copy_text(direction),
                                     .peer = step.peer,
                                     .lane = (double)cause_peer_key(step.peer, 0, step.direction),
                                     .number = rank->begun[step.peer][step.direction]};
}

static bool *judge(const struct profile *profile)
{
    struct partners partners = deadlock_find(profile);
    bool *is_stuck = partners.is_stuck;
    partners.is_stuck = nullptr;
    partners_close(&partners);
    return is_stuck;
}

struct tally {
    int stuck;
    int wrongly;
    int deadlocks;
    int missed;
};

static void try_one(bool is_sound, bool has_wildcards, struct tally *tally)
{
    struct profile profile;
    make_up(is_sound, has_wildcards);
    record_clear(&profile_record, &profile);
    profile.size = size;
    for (int own = 0; own < size; own++) {
        save(own, record_append(&profile_rank_record, &profile.ranks.any));
    }
    for (int moves = below(8 * MOST_STEPS); moves > 0; moves--) {
        const int own = below(size);
        move_one();
        save(own, &profile.ranks.items[own]);
    }
    bool *is_stuck = judge(&profile);
    while (move_one()) {
    }
    bool are_all_inside = !has_wildcards; /* here a wildcard takes only one rank's message */
    for (int own = 0; own < size; own++) {
        tally->stuck += is_stuck[own];
        tally->wrongly += is_stuck[own] && ranks[own].next != ranks[own].saved_at;
        are_all_inside &= ranks[own].is_inside;
        save(own, &profile.ranks.items[own]);
    }
    free(is_stuck);
    is_stuck = judge(&profile);
    tally->deadlocks += are_all_inside;
    tally->missed += are_all_inside && memchr(is_stuck, false, (size_t)size) != nullptr;
    free(is_stuck);
    record_free(&profile_record, &profile);
}

int main(void)
{
    struct tally tally = {};
    for (int i = 0; i < PROGRAMS; i++) {
        try_one(i % 2 == 0, i % 4 < 2, &tally);
    }
    tap_check(tally.stuck > PROGRAMS / 20 && tally.wrongly == 0,
              "of %d ranks that were called stuck, %d went on", tally.stuck, tally.wrongly);
    tap_check(tally.deadlocks > PROGRAMS / 20 && tally.missed == 0,
              "of %d whole deadlocks, %d were missed", tally.deadlocks, tally.missed);
    return tap_done();
}
