/* `wtime info` on one rank of a job, which adds each host's clock. Returns the status to exit with.
 */
#ifndef MPI_BENCH_CLOCKS_H
#define MPI_BENCH_CLOCKS_H

int clocks_run(int argc, char **argv);

#endif
