/* The analysis against the truth, on random made-up programs. */
#include <math.h>

#include "test/mpi/cause/made_up.h"
#include "test/support/tap.h"

struct trial {
    int size;
    int64_t run_ns;
    int64_t step_ns;
    int64_t error_ns; /* of the clocks */
    size_t budget;
    bool hides_a_send;
};

struct step {
    struct made_up_rank *ranks;
    int size;
    int stride;
    uint32_t class;
    int64_t transfer_ns;
};

static void pass_message(const struct step *step, int from, int to, bool is_synchronous)
{
    post(&step->ranks[from], cause_peer_key(to, step->class, CAUSE_SEND));
    post(&step->ranks[to], cause_peer_key(from, step->class, CAUSE_RECEIVE));
    depend(&step->ranks[to], &step->ranks[from]);
    if (is_synchronous) {
        depend(&step->ranks[from], &step->ranks[to]);
    }
}

static void call_all(const struct step *step, uint32_t site)
{
    for (int i = 0; i < step->size; i++) {
        call(&step->ranks[i], site, step->transfer_ns);
    }
}

static void halo(const struct step *step)
{
    for (int i = 0; i < step->size; i++) {
        pass_message(step, i, (i + step->stride) % step->size, true);
        pass_message(step, (i + step->stride) % step->size, i, true);
    }
    call_all(step, 0);
}

static void pairs(const struct step *step)
{
    for (int i = 0; i + 1 < step->size; i += 2) {
        pass_message(step, i, i + 1, true);
    }
    call_all(step, 1);
}

/* The senders do not wait, and so may run ahead. */
static void pipelines(const struct step *step)
{
    for (int i = 0; i + 1 < step->size; i++) {
        if (i % 5 != 4) {
            pass_message(step, i, i + 1, false);
            call(&step->ranks[i], 2, 300);
            call(&step->ranks[i + 1], 3, step->transfer_ns);
            step->ranks[i + 1].now_ns += 5 * step->transfer_ns;
        }
    }
}

/* With a root, the others wait only for that. */
static void collective(const struct step *step, int team_size, bool has_root)
{
    for (int first = 0; first < step->size; first += team_size) {
        struct made_up_rank *members = &step->ranks[first];
        const int count = OPAL_MIN(team_size, step->size - first);
        struct made_up_rank *awaited = members;
        for (int i = 0; i < count; i++) {
            post(&members[i],
                 cause_team_key(opal_hash_mix((uint64_t)first << 20, (uint64_t)team_size)));
            awaited = !has_root && members[i].now_ns > awaited->now_ns ? &members[i] : awaited;
        }
        for (int i = 0; i < count; i++) {
            depend(&members[i], awaited);
        }
    }
    call_all(&(struct step){.ranks = step->ranks,
                            .size = step->size,
                            .transfer_ns = has_root ? 300 : step->transfer_ns},
             has_root ? 4 : 5);
}

static void run_program(struct made_up_rank *ranks, const struct trial *trial)
{
    const int size = trial->size;
    const int64_t kinds[] = {random_below(6), random_below(6), random_below(6)};
    const double slowness = 1 + 3 * random_fraction();
    const int64_t moves_every = 1 + (int64_t)random_of_any_size(12);
    struct step step = {.ranks = ranks,
                        .size = size,
                        .stride = 1 + (int)random_below(size - 1),
                        .transfer_ns = 2000 + random_below(trial->step_ns / 8)};
    int64_t slow = 0;
    for (int64_t count = 0;
         ranks[0].now_ns < trial->run_ns && ranks[size - 1].now_ns < trial->run_ns; count++) {
        slow = count % moves_every == 0 ? random_below(size) : slow;
        for (int i = 0; i < size; i++) {
            ranks[i].now_ns += (int64_t)((double)trial->step_ns * (0.2 + 0.1 * random_fraction()) *
                                         (i == slow ? slowness : 1));
        }
        step.class = (uint32_t)random_below(3);
        const int64_t kind = trial->hides_a_send ? 1 : kinds[count % 3];
        if (kind < 3) {
            (kind == 0 ? halo : kind == 1 ? pairs : pipelines)(&step);
        } else {
            collective(&step, kind == 3 ? size : 3, kind == 5);
        }
        if (trial->hides_a_send && count == 0) {
            lane_of(&ranks[1], cause_peer_key(0, step.class, CAUSE_RECEIVE))->number++;
        }
    }
    /* Or else several ranks would be last at the very same time. */
    for (int i = 0; i < size; i++) {
        ranks[i].now_ns += random_below(trial->step_ns);
    }
    collective(&step, size, false);
}

/* Looks at all the true waits at many even times. Returns the share of waiting, and stores each
 * rank's share of the blame: both of all ranks' time. */
static double find_truth(const struct made_up_rank *ranks, int size, double *blame)
{
    const int looks = OPAL_MAX(4000000 / size / 8, 2000);
    size_t *next = calloc((size_t)size, sizeof *next);
    int *awaited = calloc((size_t)size, sizeof *awaited);
    double waiting = 0;
    for (int look = 0; look < looks; look++) {
        const int64_t at_ns =
            ranks[0].now_ns / looks * look + random_below(ranks[0].now_ns / looks);
        for (int i = 0; i < size; i++) {
            const struct made_up_rank *rank = &ranks[i];
            while (next[i] < rank->waits.count && rank->waits.items[next[i]].until_ns <= at_ns) {
                next[i]++;
            }
            awaited[i] = next[i] < rank->waits.count && rank->waits.items[next[i]].from_ns < at_ns
                             ? rank->waits.items[next[i]].rank
                             : -1;
        }
        for (int i = 0; i < size; i++) {
            int cause = i;
            while (awaited[cause] >= 0) {
                cause = awaited[cause];
            }
            blame[cause] += cause != i ? 1.0 / looks / size : 0;
            waiting += cause != i ? 1.0 / looks / size : 0;
        }
    }
    free(next);
    free(awaited);
    return waiting;
}

/* All are shares of the ranks' time. */
struct outcome {
    double truth;
    double waiting;
    double undecided;
    double blame_error; /* the largest of any rank */
    double unbooked;    /* the difference between all waiting and all blame */
    size_t instants;
};

static struct outcome try_program(uint64_t seed, struct trial trial)
{
    random_state = seed;
    struct made_up_rank *ranks = made_up_begin(trial.size, trial.error_ns, trial.budget);
    struct cause_job job = {.size = trial.size,
                            .has_finished = true,
                            .most_sights = 64,
                            .rank_count = (size_t)trial.size,
                            .ranks = calloc((size_t)trial.size, sizeof *job.ranks)};
    double *blame = calloc((size_t)trial.size, sizeof *blame);
    run_program(ranks, &trial);
    for (int i = 0; i < trial.size; i++) {
        job.ranks[i] = made_up_describe(&ranks[i], trial.error_ns);
    }
    struct outcome outcome = {.truth = find_truth(ranks, trial.size, blame)};
    const double all_ns = cause_analyse(&job) ? (double)ranks[0].now_ns * trial.size : NAN;
    outcome.instants = cause_log_instants(&ranks[0].log);
    for (int i = 0; i < trial.size; i++) {
        for (int site = 0; site < MADE_UP_SITES; site++) {
            outcome.waiting += (double)ranks[i].sites[site].wait_ns / all_ns;
            outcome.undecided += (double)ranks[i].sites[site].undecided_ns / all_ns;
        }
        outcome.unbooked += (double)job.ranks[i].findings.caused_ns / all_ns;
        outcome.blame_error = fmax(
            outcome.blame_error, fabs((double)job.ranks[i].findings.caused_ns / all_ns - blame[i]));
        made_up_free(&ranks[i], &job.ranks[i]);
    }
    outcome.unbooked = fabs(outcome.unbooked - outcome.waiting);
    printf("# seed %d, %d ranks, %zu instants: truth %.3f, waiting %.3f, undecided %.3f, blame off "
           "by %.3f\n",
           (int)seed, trial.size, outcome.instants, outcome.truth, outcome.waiting,
           outcome.undecided, outcome.blame_error);
    free(blame);
    free(job.ranks);
    free(ranks);
    return outcome;
}

static bool is_right(struct outcome outcome, double margin)
{
    return outcome.truth > 0.01 && fabs(outcome.waiting - outcome.truth) <= margin &&
           outcome.blame_error <= margin && outcome.undecided <= margin && outcome.unbooked < 1e-9;
}

static void check_instants(void)
{
    bool is_nested = true;
    int quarters[4] = {};
    for (uint64_t index = 0; index < 4000; index++) {
        const int64_t at_ns = cause_instant_ns(9, index);
        is_nested = is_nested &&
                    (at_ns == cause_instant_ns(8, 2 * index) ||
                     at_ns == cause_instant_ns(8, 2 * index + 1)) &&
                    at_ns / cause_period_ns(9) == (int64_t)index;
        quarters[at_ns % cause_period_ns(9) * 4 / cause_period_ns(9)]++;
    }
    tap_check(is_nested, "each period has one instant, which the level below has too");
    tap_check(OPAL_MIN(OPAL_MIN(quarters[0], quarters[1]), OPAL_MIN(quarters[2], quarters[3])) >
                  900,
              "anywhere in the period");
}

int main(void)
{
    const size_t budget = 7 << 20;
    bool all = true;
    check_instants();
    for (uint64_t seed = 1; seed <= 30; seed++) {
        const int64_t step_ns = 100000 << seed % 10;
        all &= is_right(
            try_program(seed, (struct trial){.size = 2 + (int)(seed * 7 % 23),
                                             .run_ns = OPAL_MAX(OPAL_NS_PER_S, 300 * step_ns),
                                             .step_ns = step_ns,
                                             .error_ns = 100,
                                             .budget = budget}),
            0.02);
    }
    tap_check(all, "30 programs: the waiting and each rank's blame are within 2 points");
    tap_check(is_right(try_program(31, (struct trial){.size = 512,
                                                      .run_ns = 130000000,
                                                      .step_ns = 1000000,
                                                      .error_ns = 100,
                                                      .budget = budget}),
                       0.02),
              "512 ranks");
    tap_check(is_right(try_program(32, (struct trial){.size = 4096,
                                                      .run_ns = 50000000,
                                                      .step_ns = 2000000,
                                                      .error_ns = 100,
                                                      .budget = budget}),
                       0.02),
              "4,096 ranks");

    const struct outcome week = try_program(33, (struct trial){.size = 4,
                                                               .run_ns = 604800 * OPAL_NS_PER_S,
                                                               .step_ns = 20 * OPAL_NS_PER_S,
                                                               .budget = budget});
    tap_check(is_right(week, 0.02) && week.instants <= CAUSE_MOST_INSTANTS,
              "a week, in no more instants");
    const struct outcome cramped = try_program(
        34,
        (struct trial){.size = 16, .run_ns = OPAL_NS_PER_S, .step_ns = 100000, .budget = 200000});
    tap_check(is_right(cramped, 0.03) && cramped.instants < 2048,
              "ranks that are short of memory make do with fewer");

    all = true;
    double most_undecided = 0;
    for (uint64_t seed = 40; seed < 56; seed++) {
        const struct outcome blurred =
            try_program(seed, (struct trial){.size = 12,
                                             .run_ns = OPAL_NS_PER_S,
                                             .step_ns = 400000,
                                             .error_ns = 4000 << seed % 8,
                                             .budget = budget});
        all &= blurred.waiting <= blurred.truth + 0.02 &&
               blurred.waiting + blurred.undecided >= blurred.truth - 0.02;
        most_undecided = fmax(most_undecided, blurred.undecided);
    }
    tap_check(all && most_undecided > 0.05,
              "what poor clocks cannot decide is undecided, and neither waiting nor communicating");

    const struct outcome hidden = try_program(60, (struct trial){.size = 2,
                                                                 .run_ns = OPAL_NS_PER_S,
                                                                 .step_ns = 400000,
                                                                 .budget = budget,
                                                                 .hides_a_send = true});
    tap_check(hidden.waiting <= hidden.truth && hidden.undecided > 0.02,
              "so is a lane that one unseen send has put out of step");
    return tap_done();
}
