/* When a rank saves its figures. Plain arithmetic on the age of the run, which all ranks share. */
#ifndef MPI_PROFILE_SCHEDULE_H
#define MPI_PROFILE_SCHEDULE_H

#include "opal/base/arithmetic.h"

/* The least time between saves that keeps a job to 500 files a second, which a file system takes
 * easily. */
static inline int64_t schedule_fair_gap_ns(int64_t ranks)
{
    return ranks * 2 * OPAL_NS_PER_MS;
}

/* The time over which the ranks spread their writing. They all copy their figures at once, so that
 * they delay each other only once, and then write them in turns, a host at a time. */
static inline int64_t schedule_writing_ns(int64_t ranks)
{
    return OPAL_MIN(schedule_fair_gap_ns(ranks) / 4, 3 * OPAL_NS_PER_S);
}

/* Early enough that, with the writing, a killed job loses under 20 s or a tenth of its run. */
static inline int64_t schedule_next_save_ns(int64_t ranks, int64_t last_ns)
{
    const int64_t young_ns =
        OPAL_MAX(OPAL_MAX(last_ns / 2, OPAL_NS_PER_S), schedule_fair_gap_ns(ranks));
    return last_ns + OPAL_MAX(OPAL_MIN(young_ns, 16 * OPAL_NS_PER_S), last_ns / 12);
}

/* A rank that has completed no call for this long saves once more, to record where it is. */
static inline int64_t schedule_stall_ns(int64_t ranks, int64_t age_ns)
{
    return OPAL_MIN(OPAL_MAX(OPAL_MAX(schedule_fair_gap_ns(ranks), age_ns / 20), 2 * OPAL_NS_PER_S),
                    12 * OPAL_NS_PER_S);
}

#endif
