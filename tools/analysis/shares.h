/* How wall time divides. The profiler's own exchanges count as MPI, and threads that are in MPI at
 * once count as no more than all of it. */
#ifndef TOOLS_ANALYSIS_SHARES_H
#define TOOLS_ANALYSIS_SHARES_H

#include "tools/result/profile.h"

struct shares {
    double wall_s;
    double mpi_s;
    double wait_s;
};

struct shares shares_of_rank(const struct profile_rank *rank);

/* Summed over the ranks. */
struct shares shares_of(const struct profile *profile);

#endif
