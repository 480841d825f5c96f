#include "mpi/sync/keeper.h"

#include <errno.h>
#include <sched.h>

#include "opal/clock/system.h"

enum {
    /* Windows double from the first length to the last, so that the drift is soon known. */
    FIRST_WINDOW_BITS = 23,
    LAST_WINDOW_BITS = 29,
    RUN_PER_ALLOWANCE = 1000,
    LARGEST_ALLOWANCE_NS = 2000000,
    /* This much of the allowance is not spent on speculative spinning, but kept for when a
     * neighbour has been heard from. */
    RESERVE_NS = 150000,
    SHORTEST_PATIENCE_NS = 30000,
    /* In each window, a rank polls for messages after this many MPI calls in a row, and from then
     * on at intervals. */
    EAGER_TRIES = 16,
    /* The first tries always spin briefly, because ranks often leave a call together. */
    BRIEF_TRIES = 2,
    /* A poll that takes longer than this has been preempted, and the excess is not charged to the
     * allowance. */
    LONGEST_LOOK_NS = 10000,
    LONGEST_INTERVAL_NS = 16000000,
    FEWEST_ROUNDS = 4,
    LONGEST_BURST_NS = 200000,
};

static int64_t width_of(struct sync_knot knot)
{
    return knot.high_ns - knot.low_ns;
}

static int64_t age_at(const struct sync_keeper *keeper, int64_t now_ns)
{
    return OPAL_MAX(
        now_ns + sync_model_at(&keeper->sync->model, now_ns).offset_ns - keeper->began_ns, 0);
}

/* A window is identified by the age of the run at which it ends. */
static int64_t window_of(int64_t age_ns)
{
    const int bits = 64 - __builtin_clzll((uint64_t)age_ns | ((1U << FIRST_WINDOW_BITS) - 1));
    return (age_ns | ((INT64_C(1) << OPAL_MIN(bits, LAST_WINDOW_BITS)) - 1)) + 1;
}

void sync_keeper_begin(struct sync_keeper *keeper, wtime_sync *sync,
                       void (*on_change)(wtime_sync *sync))
{
    if (sync->tree.clocks == 1) {
        return;
    }
    const int64_t now_ns = opal_system_clock_ns();
    int64_t greatest[] = {now_ns + sync_model_at(&sync->model, now_ns).offset_ns,
                          width_of(sync->to_parent)};
    sync_allreduce(greatest, 2, MPI_INT64_T, MPI_MAX, sync->comm, true);
    keeper->sync = sync;
    keeper->on_change = on_change;
    keeper->began_ns = greatest[0];
    keeper->window = window_of(0);
    /* The width of a knot's interval is about one round trip. */
    keeper->least_patience_ns =
        OPAL_MIN(OPAL_MAX(4 * greatest[1], SHORTEST_PATIENCE_NS), LARGEST_ALLOWANCE_NS / 8);
    keeper->patience_ns = 2 * keeper->least_patience_ns;
    keeper->allowance_ns = LARGEST_ALLOWANCE_NS;
    keeper->allowed_at_ns = now_ns;
    keeper->is_knocking = false;
    keeper->parent = sync->parent;
    keeper->to_parent.count = 0;
    sync_model_add(&keeper->to_parent, sync->to_parent);
    sync_links_open(&keeper->links, sync);
    for (int i = 0; i < keeper->links.count; i++) {
        keeper->links.items[i].served_window = keeper->window;
    }
    atomic_store(&keeper->due_ns, 0);
}

static struct sync_link *parent_link(struct sync_keeper *keeper)
{
    return keeper->links.has_parent ? keeper->links.items : nullptr;
}

static bool is_unserved(const struct sync_keeper *keeper, const struct sync_link *link)
{
    return link != nullptr && link->is_across && link->served_window < keeper->window;
}

/* Whether a burst with some neighbour is still to come in this window. */
static bool is_open(const struct sync_keeper *keeper)
{
    for (int i = 0; i < keeper->links.count; i++) {
        if (is_unserved(keeper, &keeper->links.items[i])) {
            return true;
        }
    }
    return false;
}

static bool send_note(struct sync_keeper *keeper, struct sync_link *link, enum sync_note_kind kind,
                      int64_t now_ns)
{
    const struct sync_note note = {.kind = kind,
                                   .now_ns = now_ns,
                                   .window = keeper->window,
                                   .shift_ns = link == parent_link(keeper) ? keeper->wanted_shift_ns
                                                                           : keeper->shift_ns,
                                   .model = sync_summarise(&keeper->sync->model)};
    return sync_links_send(&keeper->links, link, &note);
}

static void pay_debts(struct sync_keeper *keeper)
{
    for (struct sync_link *link = keeper->links.items;
         link < keeper->links.items + keeper->links.count; link++) {
        link->owes_answer =
            link->owes_answer && !send_note(keeper, link, SYNC_ANSWER, opal_system_clock_ns());
        link->owes_news = link->owes_news && !send_note(keeper, link, SYNC_NEWS, 0);
    }
}

static void announce(struct sync_keeper *keeper)
{
    for (int i = keeper->links.has_parent; i < keeper->links.count; i++) {
        keeper->links.items[i].owes_news = true;
    }
    pay_debts(keeper);
    keeper->on_change(keeper->sync);
}

/* No rank's global time may step back far. So if rank 0's clock has lost time, the request for a
 * shift is passed up the tree, and rank 0 adds it to the global time. */
static void want_shift(struct sync_keeper *keeper, int64_t shift_ns, int64_t now_ns)
{
    if (shift_ns <= OPAL_MAX(keeper->shift_ns, keeper->wanted_shift_ns)) {
        return;
    }
    if (keeper->links.has_parent) {
        keeper->wanted_shift_ns = shift_ns;
        parent_link(keeper)->owes_news = true;
        return;
    }
    struct sync_model *model = &keeper->sync->model;
    sync_model_add(model, sync_model_at(model, now_ns));
    sync_model_shift(model, shift_ns - keeper->shift_ns);
    keeper->shift_ns = shift_ns;
    announce(keeper);
}

/* Each rank measures only against its parent's own clock, and adds the parent's model to that. So
 * the errors down the tree add up, and do not multiply. */
static void take_news(struct sync_keeper *keeper, int64_t now_ns)
{
    struct sync_model *model = &keeper->sync->model;
    struct sync_knot knot = keeper->parent.last;
    double rate = keeper->parent.rate;
    keeper->has_news = false;
    if (parent_link(keeper)->is_across) {
        struct sync_model parent;
        sync_model_from_summary(&parent, &keeper->parent);
        knot = sync_compose(sync_model_at(&keeper->to_parent, now_ns), &parent);
        rate = (1 + rate) * (1 + keeper->to_parent.rate) - 1;
    }
    const struct sync_knot expected = sync_model_at(model, knot.local_ns);
    if (knot.high_ns < expected.low_ns &&
        expected.offset_ns - knot.offset_ns > SYNC_LONGEST_WAIT_NS) {
        /* If it is the parent's clock that has jumped, the parent will put that right itself. */
        if (keeper->parent.is_reference || keeper->parent.last.local_ns > keeper->jumped_at_ns) {
            want_shift(keeper, keeper->shift_ns + expected.offset_ns - knot.offset_ns, now_ns);
        }
    } else if (knot.local_ns > sync_model_last(model)->local_ns) {
        sync_model_add(model, knot);
        sync_model_suggest_rate(model, rate);
        announce(keeper);
    }
}

/* Turns the burst's rounds into a knot. A burst of too few rounds, as when an answer was read late,
 * still bounds the offset. It is used if it at least halves the model's interval. */
static void end_burst(struct sync_keeper *keeper)
{
    const struct sync_knot knot =
        sync_burst_offset(keeper->rounds, keeper->round_count, keeper->sync->step_ns);
    const struct sync_knot expected = sync_model_at(&keeper->to_parent, knot.local_ns);
    const int64_t left_ns =
        OPAL_MIN(knot.high_ns, expected.high_ns) - OPAL_MAX(knot.low_ns, expected.low_ns);
    const bool is_whole = keeper->round_count >= FEWEST_ROUNDS;
    if (is_whole && send_note(keeper, parent_link(keeper), SYNC_THANKS, 0)) {
        parent_link(keeper)->served_window = keeper->window;
    }
    if (is_whole || left_ns < width_of(expected) / 2) {
        sync_model_add(&keeper->to_parent, knot);
        keeper->jumped_at_ns = left_ns < 0 ? knot.local_ns + knot.offset_ns : keeper->jumped_at_ns;
        keeper->has_news = true;
    }
    keeper->round_count = 0;
}

static void take_answer(struct sync_keeper *keeper, const struct sync_note *note, int64_t now_ns)
{
    keeper->is_knocking = false;
    keeper->rounds[keeper->round_count++] = (struct sync_round){
        .sent_ns = keeper->knocked_ns, .remote_ns = note->now_ns, .received_ns = now_ns};
    if (keeper->round_count == SYNC_KEEPER_ROUNDS ||
        (keeper->round_count >= FEWEST_ROUNDS &&
         now_ns - keeper->rounds[0].received_ns > LONGEST_BURST_NS)) {
        end_burst(keeper);
    }
}

static void take_note(struct sync_keeper *keeper, struct sync_link *link,
                      const struct sync_note *note, int64_t now_ns)
{
    if (note->kind == SYNC_KNOCK) {
        link->owes_answer = !send_note(keeper, link, SYNC_ANSWER, now_ns);
        link->served_window = 0;
    } else if (note->kind == SYNC_THANKS) {
        link->served_window = note->window;
    } else if (note->kind == SYNC_ANSWER) {
        take_answer(keeper, note, now_ns);
    } else if (note->kind == SYNC_NEWS && link != parent_link(keeper)) {
        want_shift(keeper, note->shift_ns, now_ns);
    } else if (note->kind == SYNC_NEWS) {
        keeper->parent = note->model;
        keeper->shift_ns = note->shift_ns;
        keeper->has_news = true;
    }
}

/* Handles the messages that have arrived, and spins for more until the deadline, which a
 * neighbour's knock or answer extends. Returns the final deadline. A window's first try sends a
 * knock even if there is no time to wait for the answer. */
static int64_t spin(struct sync_keeper *keeper, int64_t now_ns, int64_t deadline_ns)
{
    const int64_t last_ns = now_ns + keeper->allowance_ns + LONGEST_BURST_NS;
    for (bool is_first = keeper->tries == 1;; is_first = false) {
        if ((is_first || now_ns < deadline_ns) && !keeper->is_knocking &&
            is_unserved(keeper, parent_link(keeper))) {
            keeper->knocked_ns = now_ns;
            keeper->is_knocking = send_note(keeper, parent_link(keeper), SYNC_KNOCK, now_ns);
        }
        struct sync_note note;
        struct sync_link *link = sync_links_receive(&keeper->links, &note);
        now_ns = opal_system_clock_ns();
        if (link != nullptr) {
            take_note(keeper, link, &note, now_ns);
            const bool is_met = note.kind == SYNC_KNOCK || note.kind == SYNC_ANSWER;
            if (is_met && keeper->allowance_ns > 0) {
                deadline_ns =
                    OPAL_MAX(deadline_ns, OPAL_MIN(now_ns + keeper->least_patience_ns, last_ns));
            }
        } else if (now_ns >= deadline_ns || !is_open(keeper)) {
            return deadline_ns;
        } else if (keeper->sync->tree.crowded) {
            sched_yield();
        }
        if (now_ns > OPAL_MAX(deadline_ns, last_ns)) {
            return deadline_ns;
        }
    }
}

/* How long to spin in the hope of meeting a neighbour. The time doubles after each miss, and is 0
 * until the allowance has grown enough to pay for it. */
static int64_t take_patience(struct sync_keeper *keeper)
{
    if (!is_open(keeper)) {
        keeper->patience_ns = 2 * keeper->least_patience_ns;
        return 0;
    }
    if (++keeper->tries <= BRIEF_TRIES) {
        return keeper->allowance_ns >= keeper->least_patience_ns ? keeper->least_patience_ns : 0;
    }
    const int64_t patience_ns =
        OPAL_MIN(keeper->patience_ns, LARGEST_ALLOWANCE_NS - 2 * RESERVE_NS);
    if (keeper->tries > EAGER_TRIES || patience_ns > keeper->allowance_ns - RESERVE_NS) {
        return 0;
    }
    keeper->patience_ns = 2 * patience_ns;
    return patience_ns;
}

/* The time until the next attendance. It is long enough that polling alone uses at most a third of
 * the allowance. */
static int64_t interval_after(const struct sync_keeper *keeper, int64_t age_ns, int64_t cost_ns)
{
    if (is_open(keeper) && keeper->tries < EAGER_TRIES && keeper->allowance_ns > 0) {
        return 0;
    }
    const int64_t wanted_ns = is_open(keeper) ? 0 : OPAL_MIN(age_ns / 32, LONGEST_INTERVAL_NS);
    return OPAL_MIN(OPAL_MAX(wanted_ns, 3 * OPAL_MIN(cost_ns, LONGEST_LOOK_NS) * RUN_PER_ALLOWANCE),
                    keeper->window - age_ns);
}

static void attend(struct sync_keeper *keeper)
{
    const int64_t start_ns = opal_system_clock_ns();
    const int64_t age_ns = age_at(keeper, start_ns);
    if (age_ns >= keeper->window) {
        keeper->window = window_of(age_ns);
        keeper->tries = 0;
    }
    keeper->allowance_ns =
        OPAL_MIN(keeper->allowance_ns + (start_ns - keeper->allowed_at_ns) / RUN_PER_ALLOWANCE,
                 LARGEST_ALLOWANCE_NS);
    keeper->allowed_at_ns = start_ns;
    const int64_t deadline_ns = spin(keeper, start_ns, start_ns + take_patience(keeper));
    if (keeper->round_count > 0) {
        end_burst(keeper);
    }
    if (keeper->has_news) {
        take_news(keeper, opal_system_clock_ns());
    }
    pay_debts(keeper);
    const int64_t took_ns = opal_system_clock_ns() - start_ns;
    keeper->allowance_ns -= OPAL_MIN(took_ns, deadline_ns - start_ns + LONGEST_LOOK_NS);
    OPAL_ADD(keeper->spent_ns, took_ns);
    OPAL_STORE(keeper->due_ns,
               start_ns + interval_after(keeper, age_ns, took_ns) - keeper->sync->origin_ns);
}

OPAL_COLD void sync_keeper_attend(struct sync_keeper *keeper)
{
    if (atomic_flag_test_and_set(&keeper->is_at_work)) {
        return;
    }
    const int saved_errno = errno;
    if (OPAL_LOAD(keeper->due_ns) != INT64_MAX) {
        attend(keeper);
    }
    errno = saved_errno;
    atomic_flag_clear(&keeper->is_at_work);
}

static void attend_if_due(void *context)
{
    struct sync_keeper *keeper = context;
    if ((int64_t)wtime_ns() >= OPAL_LOAD(keeper->due_ns)) {
        sync_keeper_attend(keeper);
    }
}

void sync_keeper_wait_for_all(struct sync_keeper *keeper, MPI_Comm comm)
{
    const int64_t spent_ns = OPAL_LOAD(keeper->spent_ns);
    MPI_Request request = MPI_REQUEST_NULL;
    int nothing = 0;
    int size = 0;
    PMPI_Comm_size(comm, &size);
    if (size > 1 && PMPI_Iallreduce(MPI_IN_PLACE, &nothing, 1, MPI_INT, MPI_MAX, comm, &request) ==
                        MPI_SUCCESS) {
        sync_wait_doing(&request, MPI_STATUS_IGNORE, attend_if_due, keeper);
    }
    /* This time does not count as overhead, since the rank had nothing else to do. */
    OPAL_STORE(keeper->spent_ns, spent_ns);
}

void sync_keeper_end(struct sync_keeper *keeper)
{
    if (atomic_exchange(&keeper->due_ns, INT64_MAX) != INT64_MAX) {
        sync_links_close(&keeper->links);
    }
}
