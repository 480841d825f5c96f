/* The linear function from wtime_now to the global time. It is replaced while other threads read
 * it.
 *
 * So that time never steps back, a new line has a floor: the latest time that the old line can have
 * returned. That is known only once the old line is out of use. So the floor is "settled" just
 * after the switch, by whichever thread needs it first, and no reader waits for the updating
 * thread. */
#ifndef MPI_SYNC_LINE_H
#define MPI_SYNC_LINE_H

#include "opal/base/compiler.h"
#include "opal/base/relaxed.h"
#include "opal/wtime.h"

struct sync_line {
    _Atomic double scale;
    _Atomic double intercept_s;
    _Atomic double floor_s; /* until it is settled, minus the generation */
};

/* Starts zeroed. */
struct sync_lines {
    _Atomic uint64_t generation;
    struct sync_line by_parity[2];
};

void sync_lines_replace(struct sync_lines *lines, double scale, double intercept_s);
void sync_lines_settle(const struct sync_lines *lines, uint64_t generation);

OPAL_INLINE const struct sync_line *sync_lines_current(const struct sync_lines *lines)
{
    return &lines->by_parity[atomic_load(&lines->generation) % 2];
}

OPAL_INLINE double sync_line_at(const struct sync_line *line, double local_s)
{
    return local_s * atomic_load(&line->scale) + atomic_load(&line->intercept_s);
}

OPAL_INLINE double sync_lines_now(const struct sync_lines *lines)
{
    for (;;) {
        const uint64_t generation = atomic_load(&lines->generation);
        const struct sync_line *line = &lines->by_parity[generation % 2];
        const double global_s = sync_line_at(line, wtime_now());
        const double floor_s = atomic_load(&line->floor_s);
        if (OPAL_UNLIKELY(floor_s < 0)) {
            sync_lines_settle(lines, generation);
        } else if (OPAL_LIKELY(atomic_load(&lines->generation) == generation)) {
            return global_s > floor_s ? global_s : floor_s;
        }
    }
}

#endif
