/* The objects that the process has loaded, read from their own tables. Unlike dlopen, this has no
 * effect on them: while the process exits, dlopen can run an object's constructors again. */
#ifndef MPI_FRONT_OBJECTS_H
#define MPI_FRONT_OBJECTS_H

#include <link.h>

struct object {
    ElfW(Addr) bias;
    const ElfW(Dyn) * dynamic;
    ElfW(Addr) start;
    ElfW(Addr) end;
    ElfW(Addr) read_only_start; /* the pages that the loader has protected after relocating */
    ElfW(Addr) read_only_end;
};

/* Shows each object in load order, until `visit` returns true. It must not call the loader. */
void objects_visit(bool (*visit)(const struct object *object, void *context), void *context);

/* An item of the dynamic section, as a number or as the address of a table; 0 if it is absent. */
ElfW(Addr) object_value(const struct object *object, ElfW(Sxword) tag);
const void *object_table(const struct object *object, ElfW(Sxword) tag);

/* What the object itself exports under that name, or null. */
void *object_symbol(const struct object *object, const char *name);

ElfW(Addr) object_page_of(ElfW(Addr) address);

#endif
