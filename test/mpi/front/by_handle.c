/* Takes MPI's functions from the library's own handle, as Python's ctypes does. */
#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

int main(int argc, char **argv)
{
    void *mpi = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : nullptr;
    void *addresses[] = {dlsym(mpi, "MPI_Init"), dlsym(mpi, "MPI_Finalize")};
    int (*init)(int *, char ***) = nullptr;
    int (*finalize)(void) = nullptr;
    memcpy(&init, &addresses[0], sizeof init);
    memcpy(&finalize, &addresses[1], sizeof finalize);
    return mpi == nullptr || init(nullptr, nullptr) != 0 || finalize() != 0;
}
