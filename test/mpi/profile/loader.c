/* Knows no MPI. Loads a library privately, as Python does, and calls its work(). */
#include <dlfcn.h>
#include <string.h>

int main(int argc, char **argv)
{
    void *library = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : nullptr;
    void *address = library != nullptr ? dlsym(library, "work") : nullptr;
    void (*work)(void) = nullptr;
    if (address == nullptr) {
        return 2;
    }
    memcpy(&work, &address, sizeof work);
    work();
    return 0;
}
