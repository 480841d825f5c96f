#include "mpi/front/load.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "mpi/front/lookup.h"
#include "mpi/front/tool.h"
#include "mpi/job/launcher.h"
#include "mpi/job/say.h"

static char front_folder[PATH_MAX];

/* At the start, because the loader's path to this library may be relative to the working folder. */
static __attribute__((constructor)) void find_front_folder(void)
{
    const int saved_errno = errno;
    if (*front_folder == '\0' && realpath(lookup_file_of(front_folder), front_folder) != nullptr) {
        *strrchr(front_folder, '/') = '\0';
    }
    errno = saved_errno;
}

/* A part is not linked against an MPI library, so that it cannot load the wrong one. Its MPI
 * symbols resolve to the library that the program has loaded, which is made global for that. */
static void *open_part(const char *path, const struct abi *abi, char *why, size_t why_size)
{
    lookup_keep(abi->library, true);
    void *part = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (part == nullptr) {
        snprintf(why, why_size, " (%s)", dlerror());
        return nullptr;
    }
    const char *const *version = dlsym(part, "wtime_part");
    if (version == nullptr || strcmp(*version, PACKAGE_VERSION) != 0) {
        snprintf(why, why_size, " (%.500s is of another version)", path);
        return nullptr;
    }
    return part;
}

/* Any part of the same ABI will do. The newest is tried first. */
static void *open_any_part(const struct abi *abi, char *why, size_t why_size)
{
    char path[2 * PATH_MAX];
    struct dirent **folders = nullptr;
    void *part = nullptr;
    const size_t length = strlen(abi->name);
    find_front_folder();
    snprintf(path, sizeof path, "%s/wtime-mpi", front_folder);
    for (int i = scandir(path, &folders, nullptr, versionsort); i-- > 0; free(folders[i])) {
        const char *name = folders[i]->d_name;
        if (part == nullptr && strncmp(name, abi->name, length) == 0 && name[length] == '-') {
            snprintf(path, sizeof path, "%s/wtime-mpi/%s/%s", front_folder, name,
                     front_tool.part_file);
            part = open_part(path, abi, why, why_size);
        }
    }
    free(folders);
    return part;
}

/* There is no lock, which could deadlock with the loader's. Threads that race get the same part. */
void *load_part(const struct abi *abi)
{
    static void *_Atomic loaded;
    static _Atomic bool is_missing;
    char why[1024] = "";
    if (loaded != nullptr || is_missing) {
        return loaded;
    }
    void *part = open_any_part(abi, why, sizeof why);
    if (part != nullptr) {
        loaded = part;
    } else if (!atomic_exchange(&is_missing, true) && launcher_rank() <= 0) {
        job_say(
            "the program uses %s, which wtime has not been built for%s, so %s. To add that MPI, "
            "run 'make install MPICC=...' with its mpicc in wtime's build folder",
            lookup_file_of(abi->library), why, front_tool.loss);
    }
    return part;
}
