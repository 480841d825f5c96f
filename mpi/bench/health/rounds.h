/* Which pairs of hosts are measured, and when. It makes no MPI call. */
#ifndef MPI_BENCH_HEALTH_ROUNDS_H
#define MPI_BENCH_HEALTH_ROUNDS_H

#include <stdbool.h>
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

/* In a round, each host has one partner at most. All the rounds together have each pair once; fewer
 * are spread evenly over them. */
health_pair_list health_pairs_of(int hosts, int64_t most_rounds);

/* Gives each pair its slot, and returns how many there are. Hosts with the same number in
 * `machines`, which is below `hosts`, share their cores and must take turns. Suspects come last,
 * with the network as nearly to themselves as HEALTH_MOST_LONE_SLOTS allows, so that none is blamed
 * for another pair's traffic. */
int health_schedule(health_pair_list *pairs, const int *machines, int hosts);

#endif
