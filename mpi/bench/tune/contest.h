/* A contest times one collective's algorithms, the entrants, against its default, at each size. */
#ifndef MPI_BENCH_TUNE_CONTEST_H
#define MPI_BENCH_TUNE_CONTEST_H

#include "mpi/bench/trial.h"
#include "mpi/bench/tune/library.h"
#include "tools/result/tuning.h"

struct contest_terms {
    const struct tune_library *library;
    double threshold; /* a smaller relative gain keeps the default */
    unsigned promises;
};

/* Collective on the team. Adds a row for each size, and a rule for each size whose algorithm
 * changes. Returns a command status. */
int contest_hold(const struct contest_terms *terms, const struct bench_team *team,
                 const struct bench_choice *choice, struct tuning *tuning, tune_rule_list *rules);

#endif
