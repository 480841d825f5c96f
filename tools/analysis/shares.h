/* How wall time divides. The profiler's own exchanges count as MPI. Where a rank has several
 * threads that can be in MPI at once, its figures are those of their mean. */
#ifndef TOOLS_ANALYSIS_SHARES_H
#define TOOLS_ANALYSIS_SHARES_H

#include "tools/result/profile.h"

enum share {
    SHARE_OUTSIDE,
    SHARE_COMMUNICATING,
    SHARE_WAITING,
    SHARE_UNDECIDED,
    SHARES,
};

struct shares {
    double wall_s;
    double parts_s[SHARES]; /* add up to wall_s */
};

struct shares shares_from(double wall_s, double mpi_s, double wait_s, double undecided_s);
struct shares shares_of_rank(const struct profile_rank *rank);
void shares_add(struct shares *sum, const struct shares *more);

/* Summed over the ranks. */
struct shares shares_of(const struct profile *profile);

static inline double share_of(const struct shares *shares, enum share share)
{
    return shares->wall_s > 0 ? shares->parts_s[share] / shares->wall_s : 0;
}

static inline double thread_count_of(const struct profile_rank *rank)
{
    return fmax(rank->threads, 1);
}

/* A thread that makes its calls in a small part of the run counts for that little. */
static inline double threads_of(const struct profile_rank *rank)
{
    return fmin(fmax(rank->threads_s / rank->wall_s, 1), thread_count_of(rank));
}

/* As the POP metrics define them; time outside MPI counts as useful. */
struct efficiency {
    double run_s;         /* the longest wall time */
    double parallel;      /* the mean useful time over the run's: the product of the next two */
    double load_balance;  /* the mean useful time over the greatest */
    double communication; /* the greatest over the run's */
};

struct efficiency efficiency_of(const struct profile *profile);

#endif
