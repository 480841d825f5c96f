#include "mpi/bench/health/probes.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "opal/base/arithmetic.h"
#include "opal/statistics/statistics.h"
#include "opal/wtime.h"

enum {
    /* Well above a read of the slowest clock source, and below what an interrupt takes. */
    SHORTEST_INTERRUPTION_NS = 3000,
    WORK_TRIES = 30,
    WORK_STEPS = 100000,
    PIECE_BYTES = 1 << 20,
    MOST_PIECES = 4096,
};

struct health_noise health_watch_noise(double seconds)
{
    const uint64_t start_ns = wtime_ns();
    const uint64_t end_ns = start_ns + (uint64_t)(seconds * 1e9);
    uint64_t last_ns = start_ns;
    uint64_t lost_ns = 0;
    uint64_t longest_ns = 0;
    double reads = 0;
    double interruptions = 0;
    while (last_ns <= end_ns) {
        const uint64_t gap_ns = wtime_ns() - last_ns;
        last_ns += gap_ns;
        reads++;
        if (gap_ns >= SHORTEST_INTERRUPTION_NS) {
            interruptions++;
            lost_ns += gap_ns;
            longest_ns = OPAL_MAX(longest_ns, gap_ns);
        }
    }
    const double watched_s = (double)(last_ns - start_ns) * 1e-9;
    return (struct health_noise){.share = (double)lost_ns * 1e-9 / watched_s,
                                 .interruptions_per_s = interruptions / watched_s,
                                 .longest_s = (double)longest_ns * 1e-9,
                                 .clock_cost_s = (watched_s - (double)lost_ns * 1e-9) / reads};
}

/* Each step needs the one before, so the time follows the core's frequency and little else. */
double health_time_work(void)
{
    static volatile double kept = 1;
    double best_s = INFINITY;
    for (int try = 0; try < WORK_TRIES; try++) {
        const double start_s = wtime_now();
        double value = kept;
        for (int step = 0; step < WORK_STEPS; step++) {
            value = value * 0.999 + 0.5;
        }
        kept = value;
        best_s = fmin(best_s, wtime_now() - start_s);
    }
    return best_s;
}

/* Uses the median time of a piece, so that interruptions are not blamed on the memory too. */
double health_copy_memory(char *buffer, size_t size)
{
    static double pieces_s[MOST_PIECES];
    const size_t half = size / 2 / PIECE_BYTES * PIECE_BYTES;
    const double start_s = wtime_now();
    size_t pieces = 0;
    for (double last_s = start_s; pieces < MOST_PIECES && last_s - start_s < HEALTH_COPYING_S;
         pieces++) {
        const size_t at = pieces * PIECE_BYTES % half;
        memcpy(buffer + half + at, buffer + at, PIECE_BYTES);
        pieces_s[pieces] = wtime_now() - last_s;
        last_s += pieces_s[pieces];
    }
    return 2.0 * PIECE_BYTES / opal_summarise(pieces_s, pieces).median;
}
