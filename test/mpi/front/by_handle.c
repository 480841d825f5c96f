/* Takes MPI's functions from the library's own handle, as Python's ctypes does. */
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

int main(int argc, char **argv)
{
    void *mpi = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : NULL;
    void *addresses[] = {dlsym(mpi, "MPI_Init"), dlsym(mpi, "MPI_Finalize")};
    int (*init)(int *, char ***) = NULL;
    int (*finalize)(void) = NULL;
    memcpy(&init, &addresses[0], sizeof init);
    memcpy(&finalize, &addresses[1], sizeof finalize);
    return mpi == NULL || init(NULL, NULL) != 0 || finalize() != 0;
}
