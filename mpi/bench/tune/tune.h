/* `wtime tune` on one rank of a job. Returns the status to exit with. */
#ifndef MPI_BENCH_TUNE_TUNE_H
#define MPI_BENCH_TUNE_TUNE_H

int tune_run(int argc, char **argv);

#endif
