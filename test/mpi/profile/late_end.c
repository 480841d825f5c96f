/* A library that owns MPI, and ends it in its destructor, as a static C++ object does. */
#include <mpi.h>
#include <stddef.h>

void start_library(void);

void start_library(void)
{
    MPI_Init(nullptr, nullptr);
}

static __attribute__((destructor)) void end_library(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
}
