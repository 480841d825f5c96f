/* Which pairs of hosts are measured, and when. It makes no MPI call. */
#ifndef MPI_BENCH_HEALTH_ROUNDS_H
#define MPI_BENCH_HEALTH_ROUNDS_H

#include <stdint.h>

#include "tools/base/memory.h"

enum {
    HEALTH_MOST_LONE_SLOTS = 64
};

struct health_pair {
    int hosts[2]; /* the lower first */
    int slot;     /* the pairs of one slot are measured at once */
    bool is_suspect;
};
typedef LIST_OF(struct health_pair) health_pair_list;

/* The pairs of a round-robin tournament, in each round of which a host has at most one partner. All
 * rounds together have each pair once. If most_rounds allows fewer, they are picked at even
 * intervals. */
health_pair_list health_pairs_of(int hosts, int64_t most_rounds);

/* Gives each pair its time slot, and returns the number of slots. Hosts with the same number in
 * `machines` (each less than `hosts`) share their cores and must take turns. Suspect pairs come
 * last, spread over up to HEALTH_MOST_LONE_SLOTS slots, so that none is blamed for another pair's
 * traffic. */
int health_schedule(health_pair_list *pairs, const int *machines, int hosts);

#endif
