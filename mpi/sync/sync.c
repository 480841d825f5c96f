/* The messages that keep the model fresh. */
#include "mpi/sync/sync.h"

#include <math.h>
#include <sched.h>
#include <stddef.h>

#include "opal/base/arithmetic.h"
#include "opal/clock/fast.h"
#include "opal/clock/system.h"
#include "opal/process/runtime.h"

enum {
    /* A burst ends early on a slow link, where drift soon outweighs what more rounds could gain. */
    FEWEST_ROUNDS = 6,
    BURST_NS_PER_ROUND = 16000,
    STALE_NS = 500000000,
};

/* Both sides do the same between a receive and the next send, which keeps the delays equal. */
static int answer_burst(const wtime_sync *sync, int child)
{
    for (int64_t more = true; more;) {
        SYNC_PASS(sync_receive(&more, sizeof more, child, sync->comm, sync->tree.crowded));
        const int64_t now_ns = opal_system_clock_ns();
        SYNC_PASS(sync_send(&now_ns, sizeof now_ns, child, sync->comm, sync->tree.crowded));
    }
    return WTIME_SUCCESS;
}

static int run_burst(const wtime_sync *sync, int most_rounds, struct sync_knot *to_parent)
{
    const int parent = sync->tree.across.parent;
    struct sync_round rounds[SYNC_MOST_ROUNDS];
    int count = 0;
    int64_t now_ns = opal_system_clock_ns();
    for (int64_t more = true; more; count++) {
        struct sync_round *round = &rounds[count];
        more = count + 1 < most_rounds &&
               (count < FEWEST_ROUNDS ||
                now_ns - rounds[0].received_ns < most_rounds * BURST_NS_PER_ROUND);
        round->sent_ns = now_ns;
        SYNC_PASS(sync_send(&more, sizeof more, parent, sync->comm, sync->tree.crowded));
        SYNC_PASS(
            sync_receive(&round->remote_ns, sizeof now_ns, parent, sync->comm, sync->tree.crowded));
        now_ns = round->received_ns = opal_system_clock_ns();
    }
    *to_parent = sync_burst_offset(rounds, count, sync->step_ns);
    return WTIME_SUCCESS;
}

static int learn_time(wtime_sync *sync, int rounds)
{
    const struct sync_tree *tree = &sync->tree;
    if (tree->within.parent != MPI_PROC_NULL) {
        return sync_receive(&sync->model, sizeof sync->model, tree->within.parent, sync->comm,
                            true);
    }
    if (tree->across.parent == MPI_PROC_NULL) {
        sync->model.is_reference = true;
        const int64_t offset_ns =
            sync->model.count > 0 ? sync_model_last(&sync->model)->offset_ns : -sync->origin_ns;
        sync_model_add(&sync->model, (struct sync_knot){opal_system_clock_ns(), offset_ns,
                                                        offset_ns, offset_ns, false});
        return WTIME_SUCCESS;
    }
    struct sync_model parent;
    SYNC_PASS(run_burst(sync, rounds, &sync->to_parent));
    SYNC_PASS(sync_receive(&parent, sizeof parent, tree->across.parent, sync->comm, true));
    sync->parent = sync_summarise(&parent);
    sync_model_add(&sync->model, sync_compose(sync->to_parent, &parent));
    return WTIME_SUCCESS;
}

static int teach_time(const wtime_sync *sync)
{
    const struct sync_model *model = &sync->model;
    const int size = (int)((const char *)&model->knots[model->count] - (const char *)model);
    for (int i = 0; i < sync->tree.across.count; i++) {
        SYNC_PASS(answer_burst(sync, sync->tree.across.children[i]));
        SYNC_PASS(sync_send(model, size, sync->tree.across.children[i], sync->comm, true));
    }
    for (int i = 0; i < sync->tree.within.count; i++) {
        SYNC_PASS(sync_send(model, size, sync->tree.within.children[i], sync->comm, true));
    }
    return WTIME_SUCCESS;
}

/* If rank 0 was suspended, the other ranks' global time is permanently ahead of its own. They may
 * not step back, so the global time is shifted forward to match them. */
static int recover_from_jumps(wtime_sync *sync)
{
    int64_t found[] = {sync_model_last(&sync->model)->follows_break, 0};
    if (found[0]) {
        const int64_t shown_ns = llround(sync_lines_now(&sync->lines) * 1e9);
        found[1] = shown_ns - sync_convert(sync, (int64_t)wtime_ns()).likely_ns;
    }
    SYNC_PASS(sync_allreduce(found, 2, MPI_INT64_T, MPI_MAX, sync->comm, sync->tree.crowded));
    sync->pace.saw_jump = false;
    sync->recoveries += (int)found[0];
    if (found[1] > SYNC_LONGEST_WAIT_NS) {
        sync_model_shift(&sync->model, found[1]);
        sync->reference_origin_ns -= found[1];
    }
    return WTIME_SUCCESS;
}

void sync_follow_model(wtime_sync *sync)
{
    const struct sync_knot *last = sync_model_last(&sync->model);
    const double local_ns = (double)(last->local_ns - sync->origin_ns);
    const double intercept_ns =
        (double)(last->offset_ns + sync->origin_ns) - sync->model.rate * local_ns;
    sync_lines_replace(&sync->lines, 1 + sync->model.rate, intercept_ns * 1e-9);
    const struct sync_line *line = sync_lines_current(&sync->lines);
    while (sync_line_at(line, wtime_now()) < atomic_load(&line->floor_s)) {
        sched_yield();
    }
}

static int synchronise(wtime_sync *sync, int rounds)
{
    SYNC_PASS(learn_time(sync, rounds));
    SYNC_PASS(teach_time(sync));
    SYNC_PASS(recover_from_jumps(sync));
    sync_follow_model(sync);
    return WTIME_SUCCESS;
}

int sync_attach(wtime_sync *sync, MPI_Comm comm, int rounds)
{
    /* Reads the clock enough to open its first epochs, whose error the bound has to include. */
    wtime_tick();
    *sync =
        (wtime_sync){.comm = comm, .origin_ns = atomic_load(&wtime_runtime()->clock->origin_ns)};
    SYNC_PASS(sync_tree_build(comm, &sync->tree));
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    int64_t largest[] = {rank == 0 ? sync->origin_ns : INT64_MIN, opal_system_clock_step_ns()};
    SYNC_PASS(sync_allreduce(largest, 2, MPI_INT64_T, MPI_MAX, comm, sync->tree.crowded));
    sync->reference_origin_ns = largest[0];
    sync->step_ns = largest[1];
    return synchronise(sync, rounds);
}

int sync_refresh(wtime_sync *sync, int rounds)
{
    return sync->tree.clocks > 1 ? synchronise(sync, rounds) : WTIME_SUCCESS;
}

bool sync_is_stale(const wtime_sync *sync)
{
    const int64_t updated_ns = sync_model_last(&sync->model)->local_ns;
    const int64_t baseline_ns = updated_ns - sync->model.knots[0].local_ns;
    const int64_t allowed_ns = OPAL_MAX(baseline_ns / 2, 5 * OPAL_NS_PER_MS);
    return sync->tree.clocks > 1 && (sync->pace.saw_jump || opal_system_clock_ns() - updated_ns >
                                                                OPAL_MIN(allowed_ns, STALE_NS));
}

struct sync_time sync_convert(const wtime_sync *sync, int64_t stamp_ns)
{
    /* The stamp may be ahead of the system clock by the epochs' error, and is never behind. */
    const int64_t lead_ns = OPAL_LOAD(wtime_runtime()->clock->error_ns);
    const int64_t local_ns = stamp_ns + sync->origin_ns;
    const struct sync_knot knot = sync_model_at(&sync->model, local_ns);
    return (struct sync_time){local_ns + knot.low_ns - lead_ns - sync->step_ns,
                              local_ns + knot.offset_ns, local_ns + knot.high_ns + sync->step_ns};
}
