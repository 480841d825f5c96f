#include "tools/analysis/shares.h"

struct shares shares_from(double wall_s, double mpi_s, double wait_s, double undecided_s)
{
    mpi_s = fmin(fmax(mpi_s, 0), wall_s);
    wait_s = fmin(fmax(wait_s, 0), mpi_s);
    undecided_s = fmin(fmax(undecided_s, 0), mpi_s - wait_s);
    return (struct shares){.wall_s = wall_s,
                           .parts_s = {[SHARE_OUTSIDE] = wall_s - mpi_s,
                                       [SHARE_COMMUNICATING] = mpi_s - wait_s - undecided_s,
                                       [SHARE_WAITING] = wait_s,
                                       [SHARE_UNDECIDED] = undecided_s}};
}

struct shares shares_of_rank(const struct profile_rank *rank)
{
    const double threads = threads_of(rank);
    return shares_from(rank->wall_s, (rank->mpi_s + fmax(rank->exchange_s, 0)) / threads,
                       rank->wait_s / threads, rank->undecided_s / threads);
}

void shares_add(struct shares *sum, const struct shares *more)
{
    sum->wall_s += more->wall_s;
    for (enum share share = 0; share < SHARES; share++) {
        sum->parts_s[share] += more->parts_s[share];
    }
}

struct shares shares_of(const struct profile *profile)
{
    struct shares all = {};
    LIST_EACH (rank, profile->ranks) {
        const struct shares own = shares_of_rank(rank);
        shares_add(&all, &own);
    }
    return all;
}

struct efficiency efficiency_of(const struct profile *profile)
{
    double run_s = 0;
    double most_s = 0;
    double mean_s = 0;
    LIST_EACH (rank, profile->ranks) {
        const double useful_s = shares_of_rank(rank).parts_s[SHARE_OUTSIDE];
        run_s = fmax(run_s, rank->wall_s);
        most_s = fmax(most_s, useful_s);
        mean_s += useful_s / (double)profile->ranks.count;
    }
    return (struct efficiency){.run_s = run_s,
                               .parallel = run_s > 0 ? mean_s / run_s : NAN,
                               .load_balance = most_s > 0 ? mean_s / most_s : NAN,
                               .communication = run_s > 0 ? most_s / run_s : NAN};
}
