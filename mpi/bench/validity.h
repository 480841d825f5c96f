/* Whether what was asked for makes sense together. Both return a command status. */
#ifndef MPI_BENCH_VALIDITY_H
#define MPI_BENCH_VALIDITY_H

#include "mpi/bench/settings.h"

/* Refuses an option that applies to none of the operations. is_given is by option. */
int bench_check_options(const struct bench_settings *settings, const bool *is_given);

int bench_check_settings(const struct bench_settings *settings);

#endif
