#include "mpi/sync/line.h"

#include <math.h>

/* A reader's final load of the generation may execute slightly before its counter read. */
static constexpr double REORDERING_S = 100e-9;

OPAL_COLD void sync_lines_settle(const struct sync_lines *lines, uint64_t generation)
{
    const struct sync_line *old = &lines->by_parity[(generation + 1) % 2];
    /* Settling does not change the clock as its users see it, so `lines` is const. */
    _Atomic double *floor_s = (_Atomic double *)&lines->by_parity[generation % 2].floor_s;
    const double shown_s = sync_line_at(old, wtime_now() + REORDERING_S);
    double unsettled = -(double)generation;
    atomic_compare_exchange_strong(floor_s, &unsettled, fmax(shown_s, atomic_load(&old->floor_s)));
}

void sync_lines_replace(struct sync_lines *lines, double scale, double intercept_s)
{
    const uint64_t generation = atomic_load(&lines->generation) + 1;
    struct sync_line *line = &lines->by_parity[generation % 2];
    atomic_store(&line->scale, scale);
    atomic_store(&line->intercept_s, intercept_s);
    atomic_store(&line->floor_s, -(double)generation);
    atomic_store(&lines->generation, generation);
    sync_lines_settle(lines, generation);
}
