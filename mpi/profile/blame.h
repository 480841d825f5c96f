/* Charging a wait to the rank that arrived last. */
#ifndef MPI_PROFILE_BLAME_H
#define MPI_PROFILE_BLAME_H

#include "mpi/profile/process.h"
#include "mpi/profile/sites.h"

#define PROFILE_NOBODY INT64_MIN

/* Ranks that leave one call together reach the next this far apart through no fault of theirs. */
#define PROFILE_LEAST_LATENESS_NS 1000

/* Time keeps at least 55 bits of nanoseconds, a year; past 256 ranks its unit grows instead. */
static inline int profile_rank_bits(void)
{
    return OPAL_MAX(32 - __builtin_clz((unsigned)profile.place.size), 8);
}

static inline int64_t profile_unit_ns(void)
{
    return INT64_C(1) << (profile_rank_bits() - 8);
}

/* A rank and the earliest that it can have arrived, such that the maximum is the last to arrive. */
static inline int64_t profile_arrival(int64_t earliest_ns, int rank)
{
    return (earliest_ns & -profile_unit_ns()) * 256 + rank;
}

/* This rank's part in one call, on the communicator's clock. */
struct profile_stay {
    struct profile_site *site; /* null if it does not wait, or is not recording */
    int64_t likely_ns;
    int64_t latest_ns;
    int64_t length_ns;
};

void profile_charge(struct profile_site *site, int rank, int64_t wait_ns);

/* Charges the wait, if there was one, to the rank that arrived last. */
static inline void profile_blame(const struct profile_stay *stay, int64_t last_arrival)
{
    if (stay->site == NULL || last_arrival == PROFILE_NOBODY) {
        return;
    }
    const int rank = (int)(last_arrival & (profile_unit_ns() * 256 - 1));
    const int64_t arrived_ns = (last_arrival - rank) / 256;
    if (arrived_ns > stay->latest_ns + PROFILE_LEAST_LATENESS_NS && rank != profile.place.rank) {
        profile_charge(stay->site, rank, OPAL_MIN(arrived_ns - stay->likely_ns, stay->length_ns));
    }
}

#endif
