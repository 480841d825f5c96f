/* What has been linked statically into this process's executable. */
#ifndef MPI_FRONT_EXECUTABLE_H
#define MPI_FRONT_EXECUTABLE_H

struct executable {
    bool holds_mpi;
    bool holds_wtime;
};

struct executable executable_inspect(void);

#endif
