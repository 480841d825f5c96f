#include "tools/analysis/shares.h"

struct shares shares_of_rank(const struct profile_rank *rank)
{
    const double mpi_s = fmin(rank->mpi_s + fmax(rank->exchange_s, 0), rank->wall_s);
    return (struct shares){
        .wall_s = rank->wall_s, .mpi_s = mpi_s, .wait_s = fmin(rank->wait_s, mpi_s)};
}

struct shares shares_of(const struct profile *profile)
{
    struct shares all = {0};
    LIST_EACH (rank, profile->ranks) {
        const struct shares own = shares_of_rank(rank);
        all.wall_s += own.wall_s;
        all.mpi_s += own.mpi_s;
        all.wait_s += own.wait_s;
    }
    return all;
}
