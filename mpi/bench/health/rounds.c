#include "mpi/bench/health/rounds.h"

#include <stdlib.h>

#include "opal/base/arithmetic.h"

/* An odd number of seats stand in a circle, and in round r the seats whose numbers add up to r
 * meet. The one that is left over meets the last host, if the hosts are even in number. */
health_pair_list health_pairs_of(int hosts, int64_t most_rounds)
{
    const int seats = hosts % 2 == 1 ? hosts : hosts - 1;
    const int64_t rounds = OPAL_MIN(most_rounds, seats);
    health_pair_list pairs = {};
    for (int64_t i = 0; i < rounds; i++) {
        const int round = (int)(i * seats / rounds);
        for (int seat = 0; seat < seats; seat++) {
            const int facing = (round + seats - seat) % seats;
            const int other = facing != seat ? facing : seats;
            if (seat < other && other < hosts) {
                *LIST_ADD(pairs) = (struct health_pair){.hosts = {seat, other}};
            }
        }
    }
    return pairs;
}

int health_schedule(health_pair_list *pairs, const int *machines, int hosts)
{
    int *free_from = memory_allocate((size_t)hosts, sizeof *free_from);
    int64_t suspects = 0;
    int slots = 0;
    LIST_EACH (pair, *pairs) {
        suspects += pair->is_suspect;
    }
    const int64_t lone_slots = OPAL_MIN(suspects, HEALTH_MOST_LONE_SLOTS);
    for (int of_suspects = 0; of_suspects < 2; of_suspects++) {
        const int first_slot = slots;
        int64_t placed = 0;
        LIST_EACH (pair, *pairs) {
            if (pair->is_suspect != of_suspects) {
                continue;
            }
            int *one = &free_from[machines[pair->hosts[0]]];
            int *other = &free_from[machines[pair->hosts[1]]];
            const int earliest =
                first_slot + (int)(placed++ * of_suspects * lone_slots / OPAL_MAX(suspects, 1));
            pair->slot = OPAL_MAX(earliest, OPAL_MAX(*one, *other));
            *one = *other = pair->slot + 1;
            slots = OPAL_MAX(slots, pair->slot + 1);
        }
    }
    free(free_from);
    return slots;
}
