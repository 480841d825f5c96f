/* wtime health on made-up clusters: its rounds, and whom it names. */
#include "tools/analysis/suspects.h"

#include <stdlib.h>
#include <string.h>

#include "mpi/bench/health/rounds.h"
#include "test/support/random.h"
#include "test/support/tap.h"
#include "tools/base/text.h"

enum {
    LARGE = 1000,
    ROUNDS = 32,
    CORES = 4,
};

static int machines[LARGE];
static double limits[FAULT_MEASURES];

/* Each pair at most once, and no machine in two pairs of a slot. Returns the slots, or -1. */
static int slots_if_sound(health_pair_list *pairs, int hosts)
{
    const int slots = health_schedule(pairs, machines, hosts);
    char *has_met = memory_allocate((size_t)hosts, (size_t)hosts);
    char *is_busy = memory_allocate((size_t)slots, (size_t)hosts);
    bool is_sound = true;
    LIST_EACH (pair, *pairs) {
        char *busy = &is_busy[pair->slot * hosts];
        is_sound = is_sound && pair->hosts[0] < pair->hosts[1] &&
                   !has_met[pair->hosts[0] * hosts + pair->hosts[1]]++ &&
                   !busy[machines[pair->hosts[0]]] && !busy[machines[pair->hosts[1]]];
        busy[machines[pair->hosts[0]]] = busy[machines[pair->hosts[1]]] = 1;
    }
    free(has_met);
    free(is_busy);
    return is_sound ? slots : -1;
}

static void check_rounds(void)
{
    health_pair_list pairs = health_pairs_of(6, ROUNDS);
    tap_equal(slots_if_sound(&pairs, 6), 15, "hosts on one machine take turns");
    free(pairs.items);
    for (int i = 0; i < LARGE; i++) {
        machines[i] = i;
    }
    bool are_whole = true;
    for (int hosts = 2; hosts <= ROUNDS; hosts++) {
        pairs = health_pairs_of(hosts, ROUNDS);
        const int slots = slots_if_sound(&pairs, hosts);
        are_whole =
            are_whole && (int)pairs.count == hosts * (hosts - 1) / 2 && slots > 0 && slots <= hosts;
        free(pairs.items);
    }
    tap_check(are_whole, "up to 32 hosts have all their pairs, in no more rounds than that");
    pairs = health_pairs_of(LARGE, ROUNDS);
    tap_check(slots_if_sound(&pairs, LARGE) == ROUNDS && pairs.count == LARGE / 2 * ROUNDS,
              "1,000 hosts have 32 full rounds");
    LIST_EACH (pair, pairs) {
        pair->is_suspect = pair->hosts[0] % 50 == 0;
    }
    tap_within(slots_if_sound(&pairs, LARGE), ROUNDS + HEALTH_MOST_LONE_SLOTS,
               2 * ROUNDS + HEALTH_MOST_LONE_SLOTS,
               "  and suspects a bounded number more, to themselves");
    free(pairs.items);
}

static double about(double value)
{
    return value * (0.95 + 0.1 * random_fraction());
}

/* Hosts under one switch of 20 are twice as near as the others. */
static struct health sound_cluster(int hosts)
{
    struct health health = {};
    const health_pair_list pairs = health_pairs_of(hosts, ROUNDS);
    for (int i = 0; i < hosts; i++) {
        *LIST_ADD(health.hosts) = (struct health_host){.name = memory_format("n%d", i),
                                                       .ranks = CORES,
                                                       .memory_megabytes_per_s = about(2e5),
                                                       .clock_offset_s = 1.8e9 + about(0.01),
                                                       .drift_ppm = about(30),
                                                       .clock_cost_s = about(20e-9)};
        for (int core = 0; core < CORES; core++) {
            *LIST_ADD(health.cores) = (struct health_core){.rank = i * CORES + core,
                                                           .host = i,
                                                           .noise = 0.005 * random_fraction(),
                                                           .work_s = about(2e-4)};
        }
    }
    LIST_EACH (pair, pairs) {
        *LIST_ADD(health.links) = (struct health_link){
            .host = pair->hosts[0],
            .peer = pair->hosts[1],
            .latency_s = about(pair->hosts[0] / 20 == pair->hosts[1] / 20 ? 1e-6 : 2e-6),
            .out_megabytes_per_s = about(12000),
            .back_megabytes_per_s = about(12000)};
    }
    free(pairs.items);
    return health;
}

/* To half its rate, and only in what it sends. */
static void throttle(struct health *health, int host)
{
    LIST_EACH (link, health->links) {
        link->out_megabytes_per_s /= link->host == host ? 2 : 1;
        link->back_megabytes_per_s /= link->peer == host ? 2 : 1;
    }
}

static fault_list faults_of(struct health *health)
{
    faults_summarise_hosts(health);
    return faults_find(health, limits);
}

/* Frees both. */
static void check_suspects(struct health *health, fault_list faults, const char *wanted,
                           const char *what)
{
    struct text text;
    FILE *stream = text_begin(&text);
    suspects_name(health, &faults);
    LIST_EACH (suspect, health->suspects) {
        fprintf(stream, "%s%s%s %s; ", suspect->host, suspect->peer != nullptr ? "-" : "",
                or_empty(suspect->peer), suspect->measure);
    }
    char *named = text_end(&text);
    if (!tap_check(strcmp(named, wanted) == 0, "%s", what)) {
        printf("# %.300s\n", named);
    }
    free(named);
    free(faults.items);
    record_free(&health_record, health);
}

static void check_large_cluster(void)
{
    struct health health = sound_cluster(LARGE);
    check_suspects(&health, faults_of(&health), "", "1,000 sound hosts, near and far");

    health = sound_cluster(LARGE);
    throttle(&health, 7);
    throttle(&health, 993);
    health.links.items[0].latency_s *= 4;
    health.cores.items[30 * CORES + 1].noise = 0.05;
    health.cores.items[30 * CORES + 2].noise = 0.08;
    health.cores.items[40 * CORES + 3].work_s *= 1.4;
    health.hosts.items[50].memory_megabytes_per_s *= 0.5;
    health.hosts.items[0].clock_offset_s -= 3;
    health.hosts.items[70].drift_ppm = 400;
    health.hosts.items[80].clock_cost_s = 1e-6;
    check_suspects(
        &health, faults_of(&health),
        "n0-n999 latency; n7 bandwidth; n993 bandwidth; n30 noise; n40 work; n50 memory; "
        "n0 clock offset; n70 clock drift; n80 clock cost; ",
        "one fault of each kind, and no partner of a bad host");
}

static void check_small_clusters(void)
{
    struct health health = sound_cluster(5);
    throttle(&health, 1);
    throttle(&health, 3);
    check_suspects(&health, faults_of(&health), "n1 bandwidth; n3 bandwidth; ",
                   "two bad hosts of five, with most of the links");
    health = sound_cluster(4);
    throttle(&health, 1);
    throttle(&health, 2);
    check_suspects(&health, faults_of(&health), "n1 bandwidth; n2 bandwidth; ", "two of four");
    health = sound_cluster(2);
    health.hosts.items[0].clock_offset_s += 1.5;
    check_suspects(&health, faults_of(&health), "n1-n0 clock offset; ",
                   "of two clocks, either may be the wrong one");
    health = sound_cluster(3);
    throttle(&health, 0);
    check_suspects(&health, faults_of(&health), "n0 bandwidth; ", "one of three");

    health = sound_cluster(6);
    health.hosts.items[2].cpu = memory_copy_text("an older one");
    health.hosts.items[2].memory_megabytes_per_s /= 3;
    check_suspects(&health, faults_of(&health), "",
                   "a host of another kind is not held against the others");

    health = sound_cluster(6);
    throttle(&health, 1);
    const fault_list earlier = faults_of(&health);
    throttle(&health, 2);
    health.cores.items[0].noise = 0.5;
    fault_list faults = faults_of(&health);
    faults_confirm(&faults, &earlier);
    free(earlier.items);
    check_suspects(&health, faults, "n1 bandwidth; ", "what only one look finds is dropped");

    limits[FAULT_BANDWIDTH] = 20000;
    health = sound_cluster(3);
    check_suspects(&health, faults_of(&health), "n0 bandwidth; n1 bandwidth; n2 bandwidth; ",
                   "a limit finds hosts that are all alike");
    health = sound_cluster(2);
    check_suspects(&health, faults_of(&health), "n0-n1 bandwidth; ",
                   "  and of two, blames only the link");
}

int main(void)
{
    for (int measure = 0; measure < FAULT_MEASURES; measure++) {
        limits[measure] = NAN;
    }
    check_rounds();
    check_large_cluster();
    check_small_clusters();
    return tap_done();
}
