/* The model and the tree, driven by made-up hosts with jitter, asymmetry, drift and wander. The
 * lines that start with "# simulated" are the figures in the manual. */
#include <math.h>
#include <stdlib.h>

#include "mpi/sync/model.h"
#include "mpi/sync/tree.h"
#include "mpi/wtime_mpi.h"
#include "test/support/random.h"
#include "test/support/tap.h"

enum {
    MOST_HOSTS = 4096,
    ROUNDS = 32,
};

/* Its rate is drift + sway * cos(pace * t + phase), so it wanders by at most sway * pace. */
static struct host {
    int64_t offset_ns;
    double drift;
    double sway;
    double pace_per_ns;
    double phase;
    double ready_ns; /* in true time: when it has its model and is free to teach */
    int round;
    struct sync_model model;
} hosts[MOST_HOSTS];

static int64_t clock_of(const struct host *host, double true_ns)
{
    const double swayed_ns =
        host->sway / host->pace_per_ns * sin(host->pace_per_ns * true_ns + host->phase);
    return host->offset_ns + (int64_t)(true_ns * (1 + host->drift) + swayed_ns);
}

/* `harshness` 1 takes each pair of hosts to the very limits. */
static void build_hosts(int count, double harshness)
{
    for (int i = 0; i < count; i++) {
        const double sway = 2e-6;
        hosts[i] = (struct host){
            .offset_ns = random_below(INT64_C(1) << 55),
            .drift =
                harshness * (WTIME_SYNC_MAX_DRIFT / 2 - 2 * sway) * (2 * random_fraction() - 1),
            .sway = sway,
            .pace_per_ns = harshness * 0.499 * WTIME_SYNC_MAX_WANDER_PER_S * 1e-9 / sway,
            .phase = 7 * random_fraction(),
        };
    }
}

static double delay_ns(double least_ns)
{
    return least_ns - 200 * log(random_fraction()) + (random_below(100) == 0 ? 50000 : 0);
}

static void teach(struct host *parent, struct host *child, double asymmetry_ns)
{
    struct sync_round rounds[ROUNDS];
    double now_ns = parent->ready_ns;
    const double lean_ns = asymmetry_ns * (2 * random_fraction() - 1);
    for (int i = 0; i < ROUNDS; i++) {
        rounds[i].sent_ns = clock_of(child, now_ns);
        rounds[i].remote_ns = clock_of(parent, now_ns += delay_ns(1500 + lean_ns));
        rounds[i].received_ns = clock_of(child, now_ns += delay_ns(1500 - lean_ns));
    }
    sync_model_add(&child->model,
                   sync_compose(sync_burst_offset(rounds, ROUNDS, 1), &parent->model));
    child->ready_ns = parent->ready_ns = now_ns;
    child->round = ++parent->round;
}

/* Returns the number of rounds. */
static int update(int count, double true_ns, double asymmetry_ns)
{
    int rounds = 0;
    hosts[0].ready_ns = true_ns;
    hosts[0].round = 0;
    hosts[0].model.is_reference = true;
    sync_model_add(&hosts[0].model, (struct sync_knot){.local_ns = clock_of(&hosts[0], true_ns)});
    for (int i = 0; i < count; i++) {
        const struct sync_branch branch = sync_binomial_branch(i, count);
        for (int child = 0; child < branch.count; child++) {
            teach(&hosts[i], &hosts[branch.children[child]], asymmetry_ns);
        }
        rounds = hosts[i].round > rounds ? hosts[i].round : rounds;
    }
    return rounds;
}

struct survey {
    int violations;
    int breaks;
    double worst_error_ns;
    double worst_bound_ns;
};

static struct survey survey(int count, double true_ns)
{
    struct survey found = {};
    for (int i = 0; i < count; i++) {
        const int64_t local_ns = clock_of(&hosts[i], true_ns);
        const int64_t truth_ns = clock_of(&hosts[0], true_ns) - local_ns;
        const struct sync_knot knot = sync_model_at(&hosts[i].model, local_ns);
        found.violations += truth_ns < knot.low_ns - 1 || truth_ns > knot.high_ns + 1;
        found.breaks += (int)sync_model_last(&hosts[i].model)->follows_break;
        found.worst_error_ns =
            fmax(found.worst_error_ns, fabs((double)(knot.offset_ns - truth_ns)));
        found.worst_bound_ns = fmax(found.worst_bound_ns, (double)(knot.high_ns - knot.offset_ns));
        found.worst_bound_ns = fmax(found.worst_bound_ns, (double)(knot.offset_ns - knot.low_ns));
    }
    return found;
}

static void check_at_the_limits(int count, int updates)
{
    int faults = 0;
    double now_ns = 1e9;
    build_hosts(count, 1);
    for (int i = 0; i < updates; i++) {
        update(count, now_ns, 1400);
        const double pause_ns = 2e7 + (double)random_of_any_size(40);
        const struct survey ahead = survey(count, now_ns + pause_ns * random_fraction());
        const struct survey behind = survey(count, now_ns * random_fraction());
        faults += ahead.violations + ahead.breaks + behind.violations;
        now_ns += pause_ns;
    }
    tap_check(faults == 0, "%d hosts at the limits, %d updates: always within the bound", count,
              updates);
}

static void check_typical(int count, int expected_rounds)
{
    int rounds = 0;
    build_hosts(count, 0.1);
    for (int second = 1; second <= 3; second++) {
        rounds = update(count, second * 1e9, 50);
    }
    const struct survey fresh = survey(count, 3.01e9);
    const struct survey later = survey(count, 13e9);
    printf(
        "# simulated %d hosts, %d rounds: error %.0f ns, bound %.0f ns; 10 s on, %.0f and %.0f\n",
        count, rounds, fresh.worst_error_ns, fresh.worst_bound_ns, later.worst_error_ns,
        later.worst_bound_ns);
    tap_check(rounds == expected_rounds && later.violations == 0 && later.worst_error_ns < 10000,
              "%d hosts take %d rounds, and learn the drift", count, expected_rounds);
}

static void check_jump(void)
{
    build_hosts(8, 0.1);
    update(8, 1e9, 0);
    update(8, 2e9, 0);
    hosts[4].offset_ns -= 1000000;
    update(8, 3e9, 0);
    tap_check(survey(8, 3.1e9).breaks == 1 && survey(8, 3.1e9).violations == 0,
              "a jump of 1 ms is noticed on that host, and does not spread to its children");
    update(8, 4e9, 0);
    tap_within(survey(8, 5e9).worst_error_ns, 0, 1000, "and the next update has the drift again");

    const int64_t local_ns = clock_of(&hosts[1], 5e9);
    const int64_t offset_ns = clock_of(&hosts[0], 5e9) - local_ns;
    sync_model_add(&hosts[1].model,
                   (struct sync_knot){local_ns, offset_ns - 5000, offset_ns + 2000000,
                                      offset_ns + 4000000, false});
    tap_within(survey(8, 6e9).worst_error_ns, 0, 2000,
               "a burst that was held up does not spoil a good model");

    struct sync_round rounds[] = {{0, 5, 10}, {10, 15, 20}, {20, 9025, 30}};
    const struct sync_knot knot = sync_burst_offset(rounds, 3, 1);
    tap_check(knot.low_ns <= 9000 && knot.high_ns >= 9000,
              "a jump inside a burst leaves its last round");
}

int main(void)
{
    check_at_the_limits(MOST_HOSTS, 12);
    check_at_the_limits(37, 5 * SYNC_MOST_KNOTS);
    check_typical(2, 1);
    check_typical(16, 4);
    check_typical(256, 8);
    check_typical(MOST_HOSTS, 12);
    check_jump();
    return tap_done();
}
