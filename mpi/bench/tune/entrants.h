/* The state of one contest, for the files that race its entrants and that make rules of its
 * winners. */
#ifndef MPI_BENCH_TUNE_ENTRANTS_H
#define MPI_BENCH_TUNE_ENTRANTS_H

#include "mpi/bench/tune/contest.h"
#include "opal/statistics/statistics.h"

enum {
    DEFAULT = 0 /* the first entrant */
};

struct entrant {
    struct tune_algorithm algorithm;
    struct bench_team team; /* with a communicator that has the algorithm */
    struct bench_trial trial;
    bool is_out;
    /* By size: its time in the heat, plus the lookup's, over the default's. */
    double heat_ratios[BENCH_MOST_ITEMS];
};

/* At one size. */
struct outcome {
    size_t challenger; /* DEFAULT for none */
    double default_s;
    struct opal_summary ratio;
};

struct contest {
    const struct contest_terms *terms;
    const struct bench_choice *choice;
    struct bench_series sizes;
    struct outcome outcomes[BENCH_MOST_ITEMS];
    LIST_OF(struct entrant) entrants;
    /* How many of the smallest sizes all use the entrant `filler`; see pay_for_lookup. */
    size_t filled;
    size_t filler;
    struct tuning *tuning;
};

static inline void pick(const struct contest *contest, const struct entrant *entrant)
{
    contest->terms->library->pick(contest->choice->name, &entrant->algorithm);
}

static inline void put_out(const struct contest *contest, struct entrant *entrant, const char *why)
{
    entrant->is_out = true;
    *LIST_ADD(contest->tuning->notes) =
        memory_format("%s's %s %s on %d ranks, and is not used.", contest->choice->name,
                      entrant->algorithm.name, why, entrant->team.ranks);
}

#endif
