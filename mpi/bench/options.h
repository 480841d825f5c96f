#ifndef MPI_BENCH_OPTIONS_H
#define MPI_BENCH_OPTIONS_H

#include "mpi/bench/settings.h"

/* Returns a command status. */
int bench_parse(int argc, char **argv, int world_size, struct bench_settings *settings);

#endif
