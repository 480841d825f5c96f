/* Operations are matched by counting them. A call that the profiler could not see, or that failed,
 * puts one end of a lane out of step; and of a job that did not finish, some posts are missing. */
#include "mpi/cause/doubts.h"

#include "opal/base/arithmetic.h"

static size_t sum_index(uint64_t lane)
{
    return lane % CAUSE_TEAM_SUMS;
}

void cause_add_team(uint64_t sums[CAUSE_TEAM_SUMS], const struct cause_lane *lane, int64_t weight)
{
    sums[sum_index(lane->key)] +=
        (uint64_t)weight * lane->number * (opal_hash_mix(lane->key, 1) | 1);
}

struct total {
    int32_t to;
    uint32_t number;
    uint64_t lane; /* the key that rank `to` has for the lane */
};

static struct cause_need *own_total(const struct cause_rank *rank, uint64_t lane)
{
    size_t index = 0;
    CAUSE_SEARCH(index, 0, rank->totals.count, rank->totals.items[index].lane >= lane);
    return index < rank->totals.count && rank->totals.items[index].lane == lane
               ? &rank->totals.items[index]
               : nullptr;
}

/* Sets the `scratch` of each of a rank's totals to the peer's total for the same lane, or to 0. */
static void exchange_totals(struct cause_work *work)
{
    CAUSE_LIST_OF(struct total) totals = {};
    CAUSE_EACH_RANK (rank, work) {
        CAUSE_SORT(rank->totals, cause_need_order);
        CAUSE_EACH (own, rank->totals) {
            const struct total total = {.to = cause_peer_of(own->lane),
                                        .number = own->number,
                                        .lane = cause_facing_key(own->lane, rank->log->rank)};
            own->scratch = 0;
            CAUSE_SEND_LATER(work, totals, &total);
        }
    }
    CAUSE_ROUTE(work, totals);
    CAUSE_EACH (total, totals) {
        const struct cause_rank *rank = cause_find_rank(work, total->to);
        struct cause_need *own = rank != nullptr ? own_total(rank, total->lane) : nullptr;
        if (own != nullptr) {
            own->scratch = total->number;
        }
    }
    cause_list_free(&totals.any);
}

/* Whether both ends of the need's lane agree on its count. More receives than sends are allowed, as
 * long as the need itself is not beyond the last send. */
static bool is_in_step(const struct cause_rank *rank, const struct cause_need *need,
                       const uint64_t *team_sums)
{
    if (cause_is_team(need->lane)) {
        return team_sums[sum_index(need->lane)] == 0;
    }
    const struct cause_need *own = own_total(rank, need->lane);
    if (own == nullptr) {
        return cause_class_of(need->lane) >= CAUSE_LASTING_CLASSES;
    }
    const uint32_t sent = cause_direction_of(need->lane) == CAUSE_SEND ? own->number : own->scratch;
    const uint32_t received =
        cause_direction_of(need->lane) == CAUSE_SEND ? own->scratch : own->number;
    return cause_is_at_most(sent, received) && cause_is_at_most(need->number, sent);
}

/* If a receive completed whose number is above the sender's total, some sends were not counted. The
 * lane's earlier numbers are then unreliable too, so its total is altered to make is_in_step fail
 * for all of them. */
static void spoil_lanes(const struct cause_rank *rank, const uint64_t *team_sums)
{
    CAUSE_EACH (need, rank->log->needs) {
        struct cause_need *own = own_total(rank, need->lane);
        if (own != nullptr && cause_direction_of(need->lane) == CAUSE_RECEIVE &&
            !is_in_step(rank, need, team_sums)) {
            own->scratch = own->number + 1;
        }
    }
}

static void doubt_lanes_out_of_step(struct cause_work *work)
{
    uint64_t team_sums[CAUSE_TEAM_SUMS] = {};
    CAUSE_EACH_RANK (rank, work) {
        for (size_t i = 0; i < CAUSE_TEAM_SUMS; i++) {
            team_sums[i] += rank->team_sums[i];
        }
    }
    cause_reduce(work, team_sums, CAUSE_TEAM_SUMS, CAUSE_SUM);
    exchange_totals(work);
    CAUSE_EACH_RANK (rank, work) {
        spoil_lanes(rank, team_sums);
        CAUSE_EACH (stay, rank->log->stays) {
            for (uint32_t i = 0; i < stay->need_count && !(stay->flags & CAUSE_DOUBTED); i++) {
                const struct cause_need *need = &rank->log->needs.items[stay->first_need + i];
                stay->flags |= is_in_step(rank, need, team_sums) ? 0 : CAUSE_DOUBTED;
            }
        }
    }
}

/* On the global clock. INT64_MIN for a rank that is missing. */
static int64_t known_until_ns(const struct cause_rank *rank)
{
    return rank != nullptr ? cause_moment_of(rank->log, rank->known_until_ns).global_ns : INT64_MIN;
}

static void doubt_calls_beyond_the_records(struct cause_work *work)
{
    int64_t all_known_until_ns =
        work->job->rank_count == (size_t)work->job->size ? INT64_MAX : INT64_MIN;
    CAUSE_EACH_RANK (rank, work) {
        all_known_until_ns = OPAL_MIN(all_known_until_ns, known_until_ns(rank));
    }
    CAUSE_EACH_RANK (rank, work) {
        CAUSE_EACH (stay, rank->log->stays) {
            const int64_t deadline_ns = cause_moment_of(rank->log, stay->deadline_ns).global_ns;
            for (uint32_t i = 0; i < stay->need_count && deadline_ns > all_known_until_ns; i++) {
                const uint64_t lane = rank->log->needs.items[stay->first_need + i].lane;
                if (cause_is_team(lane) ||
                    deadline_ns > known_until_ns(cause_find_rank(work, cause_peer_of(lane)))) {
                    stay->flags |= CAUSE_DOUBTED;
                }
            }
        }
    }
}

void cause_find_doubts(struct cause_work *work)
{
    if (work->job->has_finished) {
        doubt_lanes_out_of_step(work);
    } else {
        doubt_calls_beyond_the_records(work);
    }
}
