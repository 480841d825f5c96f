/* A front cannot simply define mpi_send or MPI_SEND: C programs have functions and variables of
 * their own with names like mpi_init and mpi_start, and would get ours. So where such a name really
 * is MPI's, the tables through which the loaded objects call it are pointed at our entry. */
#include "mpi/front/spellings.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mpi/front/entries.h"
#include "mpi/front/lookup.h"

enum {
    MOST_OBJECTS = 1024
};

void *spellings_find_next(const char *name, const void *caller)
{
    const size_t length = strlen(name);
    char other[FRONT_NAME_SIZE + 1];
    void *next = lookup_next(name, caller);
    if (next != NULL || name[length - 1] != '_') {
        return next;
    }
    snprintf(other, sizeof other, "%s_", name);
    if ((next = lookup_next(other, caller)) != NULL) {
        return next;
    }
    other[length - 1] = '\0';
    if ((next = lookup_next(other, caller)) != NULL) {
        return next;
    }
    for (char *letter = other; *letter != '\0'; letter++) {
        *letter = (char)(*letter >= 'a' && *letter <= 'z' ? *letter - 'a' + 'A' : *letter);
    }
    return lookup_next(other, caller);
}

/* Our entry for a name with no underscore at its end, if an MPI defines that name; or else null.
 * Only an MPI also has it with a P in front. */
static void *entry_for(const char *name)
{
    char twin[FRONT_NAME_SIZE + 1];
    char own[FRONT_NAME_SIZE + 1] = "";
    const size_t length = strlen(name);
    const bool is_upper = *name == 'M';
    if (strncasecmp(name, "mpi_", 4) != 0 || length >= FRONT_NAME_SIZE || name[length - 1] == '_') {
        return NULL;
    }
    for (size_t i = 0; i < length; i++) {
        const bool is_capital = name[i] >= 'A' && name[i] <= 'Z';
        if (is_upper ? name[i] >= 'a' : is_capital) {
            return NULL; /* C's */
        }
        own[i] = (char)(is_capital ? name[i] - 'A' + 'a' : name[i]);
    }
    own[length] = '_';
    snprintf(twin, sizeof twin, "%c%s", is_upper ? 'P' : 'p', name);
    void *entry = lookup_beside(front_targets, own);
    return lookup_is_in_front(entry) &&
                   opal_in_one_object(dlsym(RTLD_NEXT, name), dlsym(RTLD_NEXT, twin))
               ? entry
               : NULL;
}

struct object {
    ElfW(Addr) bias;
    const ElfW(Dyn) * dynamic;
    ElfW(Addr) read_only_start; /* the pages that the loader has protected after relocating */
    ElfW(Addr) read_only_end;
};

struct objects {
    size_t count;
    struct object items[MOST_OBJECTS];
};

static ElfW(Addr) page_of(ElfW(Addr) address)
{
    return address & -(ElfW(Addr))getpagesize();
}

static int collect(struct dl_phdr_info *loaded, size_t size, void *data)
{
    (void)size;
    struct objects *objects = data;
    struct object object = {.bias = loaded->dlpi_addr};
    for (const ElfW(Phdr) *segment = loaded->dlpi_phdr;
         segment < loaded->dlpi_phdr + loaded->dlpi_phnum; segment++) {
        const ElfW(Addr) start = object.bias + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC) {
            object.dynamic = (const ElfW(Dyn) *)start; /* NOLINT(performance-no-int-to-ptr) */
        } else if (segment->p_type == PT_GNU_RELRO) {
            object.read_only_start = page_of(start);
            object.read_only_end = page_of(start + segment->p_memsz);
        }
    }
    if (object.dynamic != NULL) {
        objects->items[objects->count++] = object;
    }
    return objects->count == MOST_OBJECTS;
}

static ElfW(Addr) value_of(const struct object *object, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *item = object->dynamic;
    while (item->d_tag != DT_NULL && item->d_tag != tag) {
        item++;
    }
    return item->d_tag == tag ? item->d_un.d_val : 0;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers. */

/* The loader has added the bias already, unless the section is read-only. */
static const void *table_of(const struct object *object, ElfW(Sxword) tag)
{
    const ElfW(Addr) address = value_of(object, tag);
    return (const void *)(address != 0 && address < object->bias ? address + object->bias
                                                                 : address);
}

static void point_at(const struct object *object, ElfW(Addr) slot, void *entry)
{
    void *page = (void *)page_of(slot);
    const bool is_protected = slot >= object->read_only_start && slot < object->read_only_end;
    if (is_protected && mprotect(page, (size_t)getpagesize(), PROT_READ | PROT_WRITE) != 0) {
        return;
    }
    *(void **)slot = entry;
    if (is_protected) {
        mprotect(page, (size_t)getpagesize(), PROT_READ);
    }
}

/* NOLINTEND(performance-no-int-to-ptr) */

static void redirect(const struct object *object, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag)
{
    const ElfW(Rela) *relocations = table_of(object, table_tag);
    const ElfW(Sym) *symbols = table_of(object, DT_SYMTAB);
    const char *names = table_of(object, DT_STRTAB);
    const size_t count = relocations != NULL ? value_of(object, size_tag) / sizeof *relocations : 0;
    /* The relative ones come first, and name no symbol. */
    for (size_t i = table_tag == DT_RELA ? value_of(object, DT_RELACOUNT) : 0; i < count; i++) {
        const ElfW(Xword) type = ELF64_R_TYPE(relocations[i].r_info);
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        void *entry = FRONT_IS_CALL_SLOT(type) && symbol->st_shndx == SHN_UNDEF
                          ? entry_for(names + symbol->st_name)
                          : NULL;
        if (entry != NULL) {
            point_at(object, object->bias + relocations[i].r_offset, entry);
        }
    }
}

static __attribute__((constructor)) void catch_plain_spellings(void)
{
    static struct objects objects;
    const int saved_errno = errno;
    if (dlsym(RTLD_NEXT, "pmpi_init") != NULL || dlsym(RTLD_NEXT, "PMPI_INIT") != NULL) {
        dl_iterate_phdr(collect, &objects);
    }
    for (size_t i = 0; i < objects.count; i++) {
        redirect(&objects.items[i], DT_JMPREL, DT_PLTRELSZ);
        redirect(&objects.items[i], DT_RELA, DT_RELASZ);
    }
    dlerror();
    errno = saved_errno;
}
