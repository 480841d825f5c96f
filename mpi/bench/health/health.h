/* `wtime health` on one rank of a job. Returns the status to exit with. */
#ifndef MPI_BENCH_HEALTH_HEALTH_H
#define MPI_BENCH_HEALTH_HEALTH_H

enum {
    HEALTH_HAS_SUSPECTS = 3
};

int health_run(int argc, char **argv);

#endif
