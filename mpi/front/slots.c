#include "mpi/front/slots.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mpi/front/entries.h"
#include "mpi/front/objects.h"

enum {
    MOST_OBJECTS = 1024
};

struct objects {
    size_t count;
    struct object items[MOST_OBJECTS];
};

static bool collect(const struct object *object, void *context)
{
    struct objects *objects = context;
    objects->items[objects->count++] = *object;
    return objects->count == MOST_OBJECTS;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers. */

static void point_at(const struct object *object, ElfW(Addr) slot, void *entry)
{
    void *page = (void *)object_page_of(slot);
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
    const ElfW(Rela) *relocations = object_table(object, table_tag);
    const ElfW(Sym) *symbols = object_table(object, DT_SYMTAB);
    const char *names = object_table(object, DT_STRTAB);
    const size_t count =
        relocations != nullptr ? object_value(object, size_tag) / sizeof *relocations : 0;
    /* The relative ones come first, and name no symbol. */
    for (size_t i = table_tag == DT_RELA ? object_value(object, DT_RELACOUNT) : 0; i < count; i++) {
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
    objects_visit(collect, &objects);
    for (size_t i = 0; i < objects.count; i++) {
        review(&objects.items[i], DT_RELA, DT_RELASZ, reviewer);
        if (!only_addresses) {
            review(&objects.items[i], DT_JMPREL, DT_PLTRELSZ, reviewer);
        }
    }
    atomic_flag_clear(&is_busy);
}
