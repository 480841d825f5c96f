/* NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as numbers. */
#include "mpi/front/objects.h"

#include <string.h>
#include <unistd.h>

#include "opal/base/arithmetic.h"

struct visitor {
    bool (*visit)(const struct object *object, void *context);
    void *context;
};

ElfW(Addr) object_page_of(ElfW(Addr) address)
{
    return address & -(ElfW(Addr))getpagesize();
}

static int describe(struct dl_phdr_info *loaded, [[maybe_unused]] size_t size, void *data)
{
    const struct visitor *visitor = data;
    struct object object = {.bias = loaded->dlpi_addr, .start = UINTPTR_MAX};
    for (const ElfW(Phdr) *segment = loaded->dlpi_phdr;
         segment < loaded->dlpi_phdr + loaded->dlpi_phnum; segment++) {
        const ElfW(Addr) start = object.bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            object.start = OPAL_MIN(object.start, start);
            object.end = OPAL_MAX(object.end, start + segment->p_memsz);
        } else if (segment->p_type == PT_DYNAMIC) {
            object.dynamic = (const ElfW(Dyn) *)start;
        } else if (segment->p_type == PT_GNU_RELRO) {
            object.read_only_start = object_page_of(start);
            object.read_only_end = object_page_of(start + segment->p_memsz);
        }
    }
    return object.dynamic != nullptr && visitor->visit(&object, visitor->context);
}

void objects_visit(bool (*visit)(const struct object *object, void *context), void *context)
{
    dl_iterate_phdr(describe, &(struct visitor){.visit = visit, .context = context});
}

ElfW(Addr) object_value(const struct object *object, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *item = object->dynamic;
    while (item->d_tag != DT_NULL && item->d_tag != tag) {
        item++;
    }
    return item->d_tag == tag ? item->d_un.d_val : 0;
}

/* The loader has added the bias already, unless the section is read-only. */
const void *object_table(const struct object *object, ElfW(Sxword) tag)
{
    const ElfW(Addr) address = object_value(object, tag);
    return (const void *)(address != 0 && address < object->bias ? address + object->bias
                                                                 : address);
}

/* The symbols from `first` to before `end` that may have the name. With GNU's hash table those are
 * one bucket's, whose last has an odd hash; with the older table, all are looked at. */
static void find_candidates(const struct object *object, const char *name, uint32_t *first,
                            uint32_t *end)
{
    const uint32_t *table = object_table(object, DT_GNU_HASH);
    const uint32_t *older = object_table(object, DT_HASH);
    *first = 0;
    *end = table == nullptr && older != nullptr ? older[1] : 0;
    if (table == nullptr || table[0] == 0) {
        return;
    }
    const uint32_t bucket_count = table[0];
    const uint32_t first_hashed = table[1];
    const uint32_t *buckets = table + 4 + table[2] * (sizeof(ElfW(Addr)) / sizeof *table);
    const uint32_t *hashes = buckets + bucket_count;
    uint32_t hash = 5381;
    for (const char *letter = name; *letter != '\0'; letter++) {
        hash = hash * 33 + (unsigned char)*letter;
    }
    *first = *end = buckets[hash % bucket_count];
    while (*first != 0 && hashes[(*end)++ - first_hashed] % 2 == 0) {
    }
}

void *object_symbol(const struct object *object, const char *name)
{
    const ElfW(Sym) *symbols = object_table(object, DT_SYMTAB);
    const char *names = object_table(object, DT_STRTAB);
    uint32_t first = 0;
    uint32_t end = 0;
    find_candidates(object, name, &first, &end);
    for (uint32_t i = first; i < end; i++) {
        if (symbols[i].st_shndx != SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0) {
            return (void *)(object->bias + symbols[i].st_value);
        }
    }
    return nullptr;
}
/* NOLINTEND(performance-no-int-to-ptr) */
