#include "mpi/front/abi.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "mpi/front/lookup.h"

/* These numbers are part of each ABI, and so cannot change. */
static const struct abi open_mpi = {
    .name = "openmpi", .has_constants = true, .is_global_key = 3, .fortran_is_global_key = 3};
static const struct abi mpich = {.name = "mpich",
                                 .has_constants = true,
                                 .world = 0x44000000,
                                 .fortran_world = 0x44000000,
                                 .has_int_handles = true,
                                 .is_global_key = 0x64400007,
                                 .fortran_is_global_key = 0x64400008};
static const struct abi standard = {.name = "abi",
                                    .has_constants = true,
                                    .world = 0x101,
                                    .fortran_world = 0x101,
                                    .is_global_key = 504,
                                    .fortran_is_global_key = 504};

/* The global lookup comes first: if the executable has its own copy of a variable (a copy
 * relocation), that is the one in use. */
static void *find_anywhere(const char *name, const void *caller)
{
    void *address = dlsym(RTLD_DEFAULT, name);
    return address != nullptr ? address : lookup_next(name, caller);
}

struct abi abi_find(const void *caller)
{
    const void *library = find_anywhere("PMPI_Init", caller);
    const char *path = lookup_file_of(library);
    const char *file = strrchr(path, '/') != nullptr ? strrchr(path, '/') + 1 : path;
    struct abi abi = {};
    /* The standard ABI fixes the library's file name. Open MPI's and MPICH's are each recognised by
     * a symbol that is part of the ABI. */
    if (strncmp(file, "libmpi_abi.", strlen("libmpi_abi.")) == 0) {
        abi = standard;
    } else if (lookup_beside(library, "ompi_mpi_comm_world") != nullptr) {
        abi = open_mpi;
        abi.world = (uintptr_t)find_anywhere("ompi_mpi_comm_world", caller);
    } else if (lookup_beside(library, "MPIR_Dup_fn") != nullptr) {
        abi = mpich;
    } else {
        snprintf(abi.name, sizeof abi.name, "%.*s", (int)strcspn(file, ".-"), file);
    }
    abi.library = library;
    return abi;
}
