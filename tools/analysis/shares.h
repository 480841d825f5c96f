/* How wall time divides into four shares. The profiler's own messages count as MPI time. For a rank
 * with several threads that can be in MPI at once, the figures are means over those threads. */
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

/* The effective number of threads: one that makes MPI calls in only part of the run counts as that
 * fraction of a thread. */
static inline double threads_of(const struct profile_rank *rank)
{
    return fmin(fmax(rank->threads_s / rank->wall_s, 1), thread_count_of(rank));
}

/* As the POP metrics define them; time outside MPI counts as useful. */
struct efficiency {
    double run_s;         /* the longest wall time */
    double parallel;      /* mean useful time / run_s, which is the product of the next two */
    double load_balance;  /* mean useful time / greatest useful time */
    double communication; /* greatest useful time / run_s */
};

struct efficiency efficiency_of(const struct profile *profile);

#endif
