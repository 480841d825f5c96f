#include "mpi/front/lookup.h"

#include <dlfcn.h>
#include <link.h>
#include <stddef.h>

#include "opal/base/compiler.h"
#include "opal/process/symbol.h"

const char *lookup_file_of(const void *address)
{
    Dl_info object;
    return address != NULL && dladdr(address, &object) ? object.dli_fname : "";
}

bool lookup_is_in_front(const void *address)
{
    static const char here = 0;
    return opal_in_one_object(&here, address);
}

static void *lookup_in(const char *file, const char *name)
{
    void *handle = *file != '\0' ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *address = handle != NULL ? dlsym(handle, name) : NULL;
    if (handle != NULL) {
        dlclose(handle);
    }
    dlerror();
    return address;
}

/* The loader's own name for it: dladdr calls the program by its argv[0], which dlopen would search
 * for. */
static const char *loader_name_of(const void *address)
{
    Dl_info object;
    struct link_map *map = NULL;
    return address != NULL && dladdr1(address, &object, (void **)&map, RTLD_DL_LINKMAP)
               ? map->l_name
               : "";
}

void *lookup_beside(const void *address, const char *name)
{
    return lookup_in(loader_name_of(address), name);
}

void lookup_keep(const void *address, bool for_all)
{
    dlopen(loader_name_of(address), RTLD_LAZY | RTLD_NOLOAD | (for_all ? RTLD_GLOBAL : 0));
    dlerror();
}

struct nth {
    size_t to_skip;
    const char *file;
};

static int take_nth(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct nth *nth = data;
    nth->file = object->dlpi_name;
    return nth->to_skip-- == 0;
}

/* The loader may not be called while it lists its objects, so each is fetched by itself. */
static const char *nth_file(size_t index)
{
    struct nth nth = {.to_skip = index};
    return dl_iterate_phdr(take_nth, &nth) != 0 ? nth.file : NULL;
}

static bool will_do(const void *address)
{
    /* Another of wtime's fronts would lead back here. */
    return address != NULL && !opal_in_one_object(address, lookup_beside(address, "wtime_front"));
}

void *lookup_next(const char *name, const void *caller)
{
    void *address = dlsym(RTLD_NEXT, name);
    dlerror();
    if (address != NULL) {
        return address;
    }
    /* A caller that jumped here has left no trace, so then every object is asked. */
    address = lookup_beside(caller, name);
    const char *file = NULL;
    for (size_t i = 0; !will_do(address); i++) {
        if ((file = nth_file(i)) == NULL) {
            return NULL;
        }
        address = lookup_in(file, name);
    }
    return address;
}

/* Marks this library as a front. */
OPAL_EXPORT const char wtime_front = 0;
