/* A made-up job. Its ranks record through the real log, and it keeps every wait as it truly was. */
#ifndef TEST_MPI_CAUSE_MADE_UP_H
#define TEST_MPI_CAUSE_MADE_UP_H

#include <stdlib.h>

#include "mpi/cause/analysis.h"
#include "opal/base/arithmetic.h"
#include "test/support/random.h"

enum {
    MADE_UP_SITES = 8,
    RANKS_PER_CLOCK = 4,
};

struct true_wait {
    int64_t from_ns;
    int64_t until_ns;
    int rank;
};

struct made_up_rank {
    int64_t now_ns; /* the true time */
    int64_t origin_ns;
    struct cause_log log;
    struct opal_map lanes;
    cause_need_list needs;
    struct cause_site sites[MADE_UP_SITES];
    int64_t region_wait_ns;
    CAUSE_LIST_OF(struct true_wait) waits;
    struct true_wait pending;
    double drift;
    int64_t host_offset_ns;
    int64_t misjudged_ns; /* by its model of the global clock */
};

static inline int64_t own_ns(const struct made_up_rank *rank, int64_t true_ns)
{
    return true_ns + (int64_t)((double)true_ns * rank->drift) + rank->host_offset_ns -
           rank->origin_ns;
}

static inline int64_t own_time_of(void *context, int64_t global_ns)
{
    const struct made_up_rank *rank = context;
    return own_ns(rank, global_ns + rank->misjudged_ns);
}

static inline struct made_up_rank *made_up_begin(int size, int64_t error_ns, size_t budget)
{
    struct made_up_rank *ranks = calloc((size_t)size, sizeof *ranks);
    for (int i = 0; i < size; i++) {
        struct made_up_rank *rank = &ranks[i];
        const struct made_up_rank *leader = rank - i % RANKS_PER_CLOCK;
        const bool leads = i > 0 && rank == leader;
        rank->drift = leads ? (random_fraction() - 0.5) * 400e-6 : leader->drift;
        rank->host_offset_ns = leads ? random_below(OPAL_NS_PER_S) : leader->host_offset_ns;
        rank->misjudged_ns =
            leads ? random_below(2 * error_ns + 1) - error_ns : leader->misjudged_ns;
        rank->origin_ns = -OPAL_NS_PER_S - random_below(OPAL_NS_PER_S);
        rank->log = (struct cause_log){.rank = i,
                                       .clock = i / RANKS_PER_CLOCK,
                                       .host_shift_ns = rank->origin_ns,
                                       .threads = 1,
                                       .budget = budget,
                                       .own_time_of = own_time_of,
                                       .context = rank};
        cause_log_begin(&rank->log);
    }
    return ranks;
}

static inline struct cause_lane *lane_of(struct made_up_rank *rank, uint64_t key)
{
    struct cause_lane *lane = opal_map_find(&rank->lanes, 0, key);
    lane = lane != nullptr ? lane : opal_map_add(&rank->lanes, 0, key, sizeof *lane, nullptr);
    lane->key = key;
    return lane;
}

/* Posts now, and makes that a need of the next call. */
static inline void post(struct made_up_rank *rank, uint64_t key)
{
    struct cause_lane *lane = lane_of(rank, key);
    const int64_t at_ns = own_ns(rank, rank->now_ns);
    const struct cause_need need = {.lane = key, .number = ++lane->number};
    if (at_ns >= lane->due_ns) {
        cause_log_post(&rank->log, lane, at_ns, 0);
    }
    lane->last_ns = at_ns;
    CAUSE_ADD(rank->needs, &need);
}

/* The next call cannot end before the partner has posted, which it has done just now. */
static inline void depend(struct made_up_rank *rank, const struct made_up_rank *partner)
{
    if (partner->now_ns > OPAL_MAX(rank->now_ns, rank->pending.until_ns)) {
        rank->pending = (struct true_wait){
            .from_ns = rank->now_ns, .until_ns = partner->now_ns, .rank = partner->log.rank};
    }
}

static inline void call(struct made_up_rank *rank, uint32_t site, int64_t transfer_ns)
{
    const int64_t start_ns = rank->now_ns;
    if (rank->pending.until_ns > start_ns) {
        CAUSE_ADD(rank->waits, &rank->pending);
    }
    rank->now_ns = OPAL_MAX(start_ns, rank->pending.until_ns) + transfer_ns;
    rank->sites[site].time_ns += rank->now_ns - start_ns;
    rank->sites[site].may_wait = true;
    cause_log_call(&rank->log,
                   (struct cause_stay){.start_ns = own_ns(rank, start_ns),
                                       .end_ns = own_ns(rank, rank->now_ns),
                                       .site = site},
                   &rank->needs, 0);
    rank->needs.count = 0;
}

static inline struct cause_rank made_up_describe(struct made_up_rank *rank, int64_t error_ns)
{
    struct cause_rank described = {.log = &rank->log,
                                   .sites = rank->sites,
                                   .site_count = MADE_UP_SITES,
                                   .region_wait_ns = &rank->region_wait_ns};
    CAUSE_EACH (mark, rank->log.marks) {
        mark->offset_ns =
            cause_instant_ns(rank->log.level, (uint64_t)(mark - rank->log.marks.items)) -
            mark->at_ns;
        mark->error_ns = rank->log.clock > 0 ? error_ns + 10 : 0;
    }
    for (size_t i = 0; i < rank->lanes.capacity; i++) {
        const struct cause_lane *lane = rank->lanes.slots[i].value;
        if (lane != nullptr && !cause_is_team(lane->key)) {
            CAUSE_ADD(described.totals,
                      &((struct cause_need){.lane = lane->key, .number = lane->number}));
        }
    }
    return described;
}

static inline void made_up_free(struct made_up_rank *rank, struct cause_rank *described)
{
    cause_log_free(&rank->log);
    opal_map_free(&rank->lanes);
    cause_list_free(&rank->needs.any);
    cause_list_free(&rank->waits.any);
    cause_list_free(&described->totals.any);
    cause_findings_free(&described->findings);
}

#endif
