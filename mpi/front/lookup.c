#include "mpi/front/lookup.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

#include "mpi/front/objects.h"
#include "opal/base/compiler.h"
#include "opal/process/symbol.h"

const char *lookup_file_of(const void *address)
{
    Dl_info object;
    return address != nullptr && dladdr(address, &object) ? object.dli_fname : "";
}

bool lookup_is_in_front(const void *address)
{
    static const char here = 0;
    return opal_in_one_object(&here, address);
}

/* The loader's name for the object that holds an address. dladdr's dli_fname will not do: for the
 * executable it is argv[0], which dlopen would search for. */
static const char *loader_name_of(const void *address)
{
    Dl_info object;
    struct link_map *map = nullptr;
    return address != nullptr && dladdr1(address, &object, (void **)&map, RTLD_DL_LINKMAP)
               ? map->l_name
               : "";
}

struct search {
    const char *name;
    const void *beside; /* an address in the one object to look in; null for any but a front */
    void *found;
};

static bool look_in(const struct object *object, void *context)
{
    struct search *search = context;
    const uintptr_t beside = (uintptr_t)search->beside;
    /* Another of wtime's fronts would lead back here. */
    if (beside != 0 ? beside >= object->start && beside < object->end
                    : object_symbol(object, "wtime_front") == nullptr) {
        search->found = object_symbol(object, search->name);
    }
    return search->found != nullptr;
}

void *lookup_beside(const void *address, const char *name)
{
    struct search search = {.name = name, .beside = address};
    if (address != nullptr) {
        objects_visit(look_in, &search);
    }
    return search.found;
}

void lookup_keep(const void *address, bool for_all)
{
    dlopen(loader_name_of(address), RTLD_LAZY | RTLD_NOLOAD | (for_all ? RTLD_GLOBAL : 0));
    dlerror();
}

/* Among the caller's own object and those that it depends on. */
static void *lookup_from(const void *caller, const char *name)
{
    const char *file = loader_name_of(caller);
    void *handle = *file != '\0' ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    void *address = handle != nullptr ? dlsym(handle, name) : nullptr;
    if (handle != nullptr) {
        dlclose(handle);
    }
    return lookup_beside(address, "wtime_front") == nullptr ? address : nullptr;
}

void *lookup_next(const char *name, const void *caller)
{
    struct search search = {.name = name, .found = dlsym(RTLD_NEXT, name)};
    if (search.found == nullptr) {
        objects_visit(look_in, &search);
        /* There may be several, as when a serial stand-in for MPI is loaded beside a real one. */
        void *callers_own = search.found != nullptr ? lookup_from(caller, name) : nullptr;
        search.found = callers_own != nullptr ? callers_own : search.found;
    }
    dlerror();
    return search.found;
}

/* Marks this library as a front. */
OPAL_EXPORT const char wtime_front = 0;
