#include "mpi/front/slots.h"

#include <link.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mpi/front/entries.h"

enum {
    MOST_OBJECTS = 1024
};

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

static void review(const struct object *object, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag,
                   slot_reviewer reviewer)
{
    const ElfW(Rela) *relocations = table_of(object, table_tag);
    const ElfW(Sym) *symbols = table_of(object, DT_SYMTAB);
    const char *names = table_of(object, DT_STRTAB);
    const size_t count = relocations != NULL ? value_of(object, size_tag) / sizeof *relocations : 0;
    /* The relative ones come first, and name no symbol. */
    for (size_t i = table_tag == DT_RELA ? value_of(object, DT_RELACOUNT) : 0; i < count; i++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
        const ElfW(Addr) place = object->bias + relocations[i].r_offset;
        if (!FRONT_IS_CALL_SLOT(ELF64_R_TYPE(relocations[i].r_info)) ||
            symbol->st_shndx != SHN_UNDEF) {
            continue;
        }
        const struct slot slot = {.name = names + symbol->st_name,
                                  .is_weak = ELF64_ST_BIND(symbol->st_info) == STB_WEAK,
                                  .place = (void *const *)place};
        void *target = *slot.place;
        if (reviewer(&slot, &target)) {
            point_at(object, place, target);
        }
    }
}

/* NOLINTEND(performance-no-int-to-ptr) */

/* The objects are listed first, because the loader may not be called while it lists them. */
void slots_review(slot_reviewer reviewer, bool only_addresses)
{
    static atomic_flag is_busy = ATOMIC_FLAG_INIT;
    static struct objects objects;
    if (atomic_flag_test_and_set(&is_busy)) {
        return;
    }
    objects.count = 0;
    dl_iterate_phdr(collect, &objects);
    for (size_t i = 0; i < objects.count; i++) {
        review(&objects.items[i], DT_RELA, DT_RELASZ, reviewer);
        if (!only_addresses) {
            review(&objects.items[i], DT_JMPREL, DT_PLTRELSZ, reviewer);
        }
    }
    atomic_flag_clear(&is_busy);
}
