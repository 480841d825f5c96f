/* `wtime bench` on one rank. Returns the status to exit with. */
#ifndef MPI_BENCH_BENCH_H
#define MPI_BENCH_BENCH_H

int bench_run(int argc, char **argv);

#endif
