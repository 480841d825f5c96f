/* From a contest's winners to its rules. */
#ifndef MPI_BENCH_TUNE_WINNERS_H
#define MPI_BENCH_TUNE_WINNERS_H

#include "mpi/bench/tune/entrants.h"

/* Collective. Drops the winners that give wrong results, or that gain too little to pay for looking
 * up the rules. Then adds the rows and the rules. */
void winners_record(struct contest *contest, int ranks, tune_rule_list *rules);

#endif
