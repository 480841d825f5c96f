#include "mpi/cause/chains.h"

#include "mpi/cause/history.h"
#include "opal/base/arithmetic.h"

enum progress {
    NOT_FOLLOWED,
    ON_THE_WAY,
    FOLLOWED,
};

static int by_place(const void *left, const void *right)
{
    const struct cause_waiter *a = left;
    const struct cause_waiter *b = right;
    CAUSE_ORDER_BY(a->instant, b->instant)
    CAUSE_ORDER_BY(a->rank, b->rank)
    CAUSE_ORDER_BY(a->thread, b->thread)
    return 0;
}

/* Null if the awaited thread was not waiting itself. */
static struct cause_waiter *awaited_by(const cause_waiter_list *waiters,
                                       const struct cause_waiter *waiter)
{
    const struct cause_waiter key = {
        .instant = waiter->instant, .rank = waiter->awaited_rank, .thread = waiter->awaited_thread};
    size_t index = 0;
    CAUSE_SEARCH(index, 0, waiters->count, by_place(&waiters->items[index], &key) >= 0);
    return index < waiters->count && by_place(&waiters->items[index], &key) == 0
               ? &waiters->items[index]
               : nullptr;
}

/* Points each waiter on the chain from `first` at the thread at the chain's end. A chain can seem
 * to be a cycle, when a send completed without waiting for its receiver. It then ends at the first
 * waiter that is reached twice. */
static void follow(const cause_waiter_list *waiters, struct cause_waiter *first)
{
    struct cause_waiter *last = first;
    for (struct cause_waiter *next = first; next != nullptr && next->progress != ON_THE_WAY;) {
        last = next;
        if (last->progress == FOLLOWED) {
            break;
        }
        last->progress = ON_THE_WAY;
        next = awaited_by(waiters, last);
    }
    const int32_t rank = last->awaited_rank;
    const uint32_t thread = last->awaited_thread;
    for (struct cause_waiter *waiter = first;
         waiter != nullptr && waiter->progress == ON_THE_WAY;) {
        struct cause_waiter *next = awaited_by(waiters, waiter);
        waiter->awaited_rank = rank;
        waiter->awaited_thread = thread;
        waiter->progress = FOLLOWED;
        waiter = next;
    }
}

void cause_add_share(struct cause_work *work, struct opal_map *shares, uint32_t site, int rank,
                     int64_t wait_ns)
{
    struct cause_share *share = opal_map_find(shares, site, (uint64_t)rank);
    share = share != nullptr ? share
                             : opal_map_add(shares, site, (uint64_t)rank, sizeof *share, nullptr);
    if (share != nullptr) {
        *share =
            (struct cause_share){.site = site, .rank = rank, .wait_ns = share->wait_ns + wait_ns};
    }
    work->has_failed |= share == nullptr;
}

/* The waiting that one thread caused at one instant. It is added up before it is sent, or else a
 * slow rank would get a record from every other. */
struct charge {
    int32_t to;
    uint32_t instant;
    uint32_t thread;
    bool is_own; /* the waiting was that of the rank's other threads */
    int64_t wait_ns;
};
typedef CAUSE_LIST_OF(struct charge) charge_list;

/* Saturates, since the waiting of ten thousand ranks for a week comes near INT64_MAX ns. */
static void add_to(int64_t *sum_ns, const struct charge *charge)
{
    *sum_ns = opal_add_saturating(*sum_ns, charge->wait_ns);
}

static int by_charged(const void *left, const void *right)
{
    const struct charge *a = left;
    const struct charge *b = right;
    CAUSE_ORDER_BY(a->instant, b->instant)
    CAUSE_ORDER_BY(a->to, b->to)
    CAUSE_ORDER_BY(a->thread, b->thread)
    CAUSE_ORDER_BY(a->is_own, b->is_own)
    return 0;
}

static charge_list list_charges(struct cause_work *work, const cause_waiter_list *waiters)
{
    charge_list charges = {};
    CAUSE_EACH (waiter, *waiters) {
        const struct charge charge = {.to = waiter->awaited_rank,
                                      .instant = waiter->instant,
                                      .thread = waiter->awaited_thread,
                                      .is_own = waiter->rank == waiter->awaited_rank,
                                      .wait_ns = waiter->weight_ns};
        CAUSE_SEND_LATER(work, charges, &charge);
    }
    CAUSE_SORT(charges, by_charged);
    size_t kept = 0;
    CAUSE_EACH (charge, charges) {
        if (kept > 0 && by_charged(&charges.items[kept - 1], charge) == 0) {
            add_to(&charges.items[kept - 1].wait_ns, charge);
        } else {
            charges.items[kept++] = *charge;
        }
    }
    charges.count = kept;
    return charges;
}

static bool is_in_mpi(const struct cause_log *log, uint32_t thread, size_t instant)
{
    if (instant >= cause_log_instants(log)) {
        return true; /* the rank's log ends before this instant, so it was in MPI_Finalize */
    }
    const int64_t at_ns = log->marks.items[instant].at_ns;
    const struct cause_stay *stays = log->stays.items;
    size_t index = 0;
    CAUSE_SEARCH(index, 0, log->stays.count,
                 stays[index].thread > thread ||
                     (stays[index].thread == thread && stays[index].end_ns >= at_ns));
    return index < log->stays.count && stays[index].thread == thread &&
           stays[index].start_ns < at_ns;
}

static void take_charge(const struct cause_work *work, struct cause_rank *rank,
                        const struct charge *charge)
{
    struct cause_findings *findings = &rank->findings;
    add_to(&findings->caused_ns, charge);
    if (is_in_mpi(rank->log, charge->thread, charge->instant)) {
        add_to(&findings->caused_in_mpi_ns, charge);
    } else if (!charge->is_own) {
        add_to(&findings->caused_computing_ns, charge);
        add_to(&findings->phases[cause_phase_of(work, charge->instant)].caused_ns, charge);
    }
}

void cause_follow_chains(struct cause_work *work, cause_waiter_list *waiters)
{
    CAUSE_ROUTE(work, *waiters);
    CAUSE_SORT(*waiters, by_place);
    CAUSE_EACH (waiter, *waiters) {
        follow(waiters, waiter);
        waiter->to = waiter->rank;
    }
    charge_list charges = list_charges(work, waiters);
    CAUSE_ROUTE(work, charges);
    CAUSE_EACH (charge, charges) {
        take_charge(work, cause_find_rank(work, charge->to), charge);
    }
    cause_list_free(&charges.any);
    CAUSE_ROUTE(work, *waiters);
    CAUSE_EACH (waiter, *waiters) {
        struct cause_rank *rank = cause_find_rank(work, waiter->to);
        struct cause_sight *sight = cause_sight_of(rank, waiter->thread, waiter->instant);
        if (waiter->site != CAUSE_NONE) {
            cause_add_share(work, &rank->findings.by_cause, waiter->site, waiter->awaited_rank,
                            waiter->weight_ns);
        }
        if (sight != nullptr && sight->state == CAUSE_WAITING) {
            sight->other = (uint32_t)waiter->awaited_rank;
        }
    }
}
