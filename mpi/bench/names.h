/* The operations, datatypes and reductions, by name. */
#ifndef MPI_BENCH_NAMES_H
#define MPI_BENCH_NAMES_H

#include "mpi/bench/settings.h"

/* Also takes the name of a form or a family, "all", and OSU's names. Returns a command status. */
int bench_choose(struct bench_settings *settings, const char *name);

/* False if the name is unknown. */
bool bench_find_type(const char *name, struct bench_type *type);
bool bench_find_reduction(const char *name, struct bench_reduction *reduction);

struct bench_type bench_type_for(const struct bench_settings *settings, unsigned flow);

#endif
