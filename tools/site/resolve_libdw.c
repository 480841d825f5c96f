#include "tools/site/resolve.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "mpi/cause/list.h"
#include "tools/site/names.h"

enum {
    MOST_INLINED = 64
};

struct symbol {
    uint64_t start;
    uint64_t size;
    const char *name;
    bool is_global;
    /* Finding these takes as long as reading the unit, so they are kept. */
    bool has_been_sought;
    Dwarf_Die *unit; /* null if it has no debugging information */
    Dwarf_Addr bias;
    Dwarf_Die function; /* zeroed if it was not found */
};

struct site_file {
    Dwfl *session;
    Dwfl_Module *module;
    double modified_s;
    char build_id[41];
    LIST_OF(struct symbol) symbols; /* libdw would go through all of them for each address */
    char path[];
};

static int by_start(const void *left, const void *right)
{
    const struct symbol *a = left;
    const struct symbol *b = right;
    CAUSE_ORDER_BY(a->start, b->start)
    CAUSE_ORDER_BY(a->is_global, b->is_global)
    return strcmp(b->name, a->name);
}

static void read_symbols(struct site_file *file)
{
    const int count = dwfl_module_getsymtab(file->module);
    for (int i = 1; i < count; i++) {
        GElf_Sym symbol;
        GElf_Addr start = 0;
        const char *name =
            dwfl_module_getsym_info(file->module, i, &symbol, &start, nullptr, nullptr, nullptr);
        if (name != nullptr && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0) {
            *LIST_ADD(file->symbols) =
                (struct symbol){.start = start,
                                .size = symbol.st_size,
                                .name = name,
                                .is_global = GELF_ST_BIND(symbol.st_info) != STB_LOCAL};
        }
    }
    LIST_SORT(file->symbols, by_start);
}

static void read_file(struct site_file *file)
{
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    struct stat status;
    /* Keeps libdw from asking debuginfod servers for debugging information. */
    unsetenv("DEBUGINFOD_URLS");
    if (stat(file->path, &status) != 0 || !S_ISREG(status.st_mode) ||
        (file->session = dwfl_begin(&callbacks)) == nullptr) {
        return;
    }
    file->modified_s = (double)status.st_mtime;
    file->module = dwfl_report_elf(file->session, file->path, file->path, -1, 0, true);
    dwfl_report_end(file->session, nullptr, nullptr);
    const unsigned char *id = nullptr;
    GElf_Addr address = 0;
    const int length = dwfl_module_build_id(file->module, &id, &address);
    for (int i = 0; i < length && i < (int)sizeof file->build_id / 2; i++) {
        snprintf(file->build_id + 2 * i, 3, "%02x", id[i]);
    }
}

struct site_file *site_open(struct site_resolver *resolver, const struct profile_frame *frame)
{
    const char *path = or_empty(frame->module);
    const size_t path_offset = offsetof(struct site_file, path);
    uint64_t key = 0;
    struct site_file *file = opal_map_find_name(&resolver->files, nullptr, path, path_offset, &key);
    if (file == nullptr) {
        file = memory_checked(opal_map_add(&resolver->files, 0, key, path_offset, path));
        read_file(file);
    }
    const bool is_same = frame->build_id != nullptr ? strcmp(frame->build_id, file->build_id) == 0
                                                    : frame->modified_s == file->modified_s;
    if (file->module == nullptr || !is_same) {
        return nullptr;
    }
    if (file->symbols.count == 0) {
        read_symbols(file);
    }
    return file;
}

static struct symbol *symbol_at(const struct site_file *file, uint64_t address)
{
    size_t after = 0;
    CAUSE_SEARCH(after, 0, file->symbols.count, file->symbols.items[after].start > address);
    struct symbol *symbol = after > 0 ? &file->symbols.items[after - 1] : nullptr;
    return symbol != nullptr && address - symbol->start < symbol->size ? symbol : nullptr;
}

char *site_function_at(struct site_file *file, uint64_t address)
{
    const struct symbol *symbol = symbol_at(file, address - 1);
    return symbol != nullptr ? site_readable_name(symbol->name) : nullptr;
}

/* clang writes no .debug_aranges, without which the quick look-up gives no unit or a wrong one. */
static Dwarf_Die *find_unit(Dwfl_Module *module, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);
    if (unit != nullptr && dwarf_haspc(unit, address - *bias) > 0) {
        return unit;
    }
    unit = dwfl_module_nextcu(module, nullptr, bias);
    while (unit != nullptr && dwarf_haspc(unit, address - *bias) <= 0) {
        unit = dwfl_module_nextcu(module, unit, bias);
    }
    return unit;
}

struct search {
    Dwarf_Addr address;
    Dwarf_Die *found;
};

static int look_at_function(Dwarf_Die *function, void *context)
{
    const struct search *search = context;
    if (dwarf_haspc(function, search->address) <= 0) {
        return DWARF_CB_OK;
    }
    *search->found = *function;
    return DWARF_CB_ABORT;
}

static void seek(Dwfl_Module *module, Dwarf_Addr address, struct symbol *symbol)
{
    symbol->has_been_sought = true;
    symbol->unit = find_unit(module, address, &symbol->bias);
    struct search search = {.address = address - symbol->bias, .found = &symbol->function};
    if (symbol->unit != nullptr) {
        dwarf_getfuncs(symbol->unit, look_at_function, &search, 0);
    }
}

/* Stores the functions that were inlined at the address, the outermost first. Returns how many. */
static int find_inlined(Dwarf_Die scope, Dwarf_Addr address, Dwarf_Die *inlined)
{
    int count = 0;
    bool has_child = scope.addr != nullptr && dwarf_child(&scope, &scope) == 0;
    while (has_child && count < MOST_INLINED) {
        if (dwarf_haspc(&scope, address) <= 0) {
            has_child = dwarf_siblingof(&scope, &scope) == 0;
            continue;
        }
        if (dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
            inlined[count++] = scope;
        }
        has_child = dwarf_child(&scope, &scope) == 0;
    }
    return count;
}

static char *name_of(Dwarf_Die *function)
{
    Dwarf_Attribute attribute;
    const char *name =
        dwarf_formstring(dwarf_attr_integrate(function, DW_AT_linkage_name, &attribute));
    name = name != nullptr ? name : dwarf_diename(function);
    return name != nullptr ? site_readable_name(name) : nullptr;
}

static Dwarf_Word number_in(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &value) == 0 ? value : 0;
}

static void add_place(profile_place_list *places, char *function, const char *source, double line)
{
    struct profile_place *place = record_append(&profile_place_record, &places->any);
    place->function = function;
    if (source != nullptr && line > 0) {
        place->file = memory_copy_text(source);
        place->line = line;
    }
}

void site_resolve(struct site_file *file, uint64_t address, profile_place_list *places)
{
    /* address - 1 is inside the call instruction. */
    struct symbol nameless = {};
    struct symbol *symbol = symbol_at(file, address - 1);
    symbol = symbol != nullptr ? symbol : &nameless;
    if (!symbol->has_been_sought) {
        seek(file->module, address - 1, symbol);
    }
    Dwarf_Line *row = symbol->unit != nullptr
                          ? dwarf_getsrc_die(symbol->unit, address - 1 - symbol->bias)
                          : nullptr;
    const char *source = dwarf_linesrc(row, nullptr, nullptr);
    int line = 0;
    dwarf_lineno(row, &line);

    Dwarf_Die inlined[MOST_INLINED];
    Dwarf_Files *sources = nullptr;
    size_t source_count = 0;
    int count = find_inlined(symbol->function, address - 1 - symbol->bias, inlined);
    if (count > 0) {
        dwarf_getsrcfiles(symbol->unit, &sources, &source_count);
    }
    while (count-- > 0) {
        add_place(places, name_of(&inlined[count]), source, line);
        source =
            dwarf_filesrc(sources, number_in(&inlined[count], DW_AT_call_file), nullptr, nullptr);
        line = (int)number_in(&inlined[count], DW_AT_call_line);
    }
    char *function = symbol->name != nullptr ? site_readable_name(symbol->name) : nullptr;
    if (function == nullptr && symbol->function.addr != nullptr) {
        function = name_of(&symbol->function);
    }
    add_place(places, function, source, line);
}

void site_resolver_free(struct site_resolver *resolver)
{
    for (size_t i = 0; i < resolver->files.capacity; i++) {
        const struct site_file *file = resolver->files.slots[i].value;
        if (file != nullptr) {
            dwfl_end(file->session);
            free(file->symbols.items);
        }
    }
    opal_map_free(&resolver->files);
}
