/* Which MPI the process has loaded, and which binary interface (ABI) that has. */
#ifndef MPI_FRONT_ABI_H
#define MPI_FRONT_ABI_H

#include <stdint.h>

struct abi {
    const void *library; /* an address in the MPI; null if the process has none */
    char name[64];       /* the prefix of the names of the folders that hold this ABI's parts */
    bool has_constants;  /* whether the members below are known */
    uintptr_t world;     /* MPI_COMM_WORLD, in C and in Fortran */
    int32_t fortran_world;
    bool has_int_handles;
    int32_t is_global_key; /* MPI_WTIME_IS_GLOBAL */
    int32_t fortran_is_global_key;
};

/* The MPI that serves calls from `caller`, which may be null. */
struct abi abi_find(const void *caller);

#endif
