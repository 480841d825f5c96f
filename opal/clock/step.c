#include "opal/clock/step.h"

#include "opal/base/arithmetic.h"
#include "opal/clock/system.h"

enum {
    STEPS = 256,
    /* A change of epoch can make a step of any size, so the RANK-th smallest step is used. */
    RANK = 6,
    PATIENCE_NS = 20000000,
    READS_BETWEEN_LOOKS = 1024,
};

static void insert_sorted(int64_t smallest[RANK], int64_t step)
{
    for (int i = 0; i < RANK; i++) {
        if (smallest[i] == 0 || step < smallest[i]) {
            const int64_t displaced = smallest[i];
            smallest[i] = step;
            step = displaced;
        }
    }
}

int64_t opal_observed_step_ns(int64_t (*read_ns)(void))
{
    const int64_t deadline_ns = opal_system_clock_ns() + PATIENCE_NS;
    int64_t smallest[RANK] = {};
    int steps = 0;
    for (uint32_t reads = 1; steps < STEPS; reads++) {
        const int64_t before = read_ns();
        const int64_t after = read_ns();
        if (after > before) {
            insert_sorted(smallest, after - before);
            steps++;
        }
        if (reads % READS_BETWEEN_LOOKS == 0 && opal_system_clock_ns() > deadline_ns) {
            break;
        }
    }
    return steps == STEPS ? smallest[RANK - 1] : smallest[0];
}
