#include "tools/site/resolve.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <sys/stat.h>

struct file {
    Dwfl *session;
    Dwfl_Module *module;
    int64_t modified_s;
    char path[];
};

static const struct file *open_file(struct site_resolver *resolver, const char *path)
{
    /* By build ID on this machine alone: the standard search would ask debuginfod servers. */
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo,
                                             .section_address = dwfl_offline_section_address};
    uint64_t key = 0;
    struct file *file =
        opal_map_find_name(&resolver->files, NULL, path, offsetof(struct file, path), &key);
    if (file != NULL) {
        return file;
    }
    struct stat status;
    file = opal_map_add(&resolver->files, 0, key, offsetof(struct file, path), path);
    if (file != NULL && stat(path, &status) == 0 && S_ISREG(status.st_mode)) {
        file->modified_s = status.st_mtime;
        file->session = dwfl_begin(&callbacks);
    }
    if (file != NULL && file->session != NULL) {
        file->module = dwfl_report_elf(file->session, path, path, -1, 0, true);
        dwfl_report_end(file->session, NULL, NULL);
    }
    return file;
}

/* Parameter lists only take up room. They start at the bracket that matches the last one. */
static size_t length_without_parameters(const char *name)
{
    int depth = 0;
    for (const char *at = strrchr(name, ')'); at != NULL && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (depth == 0) {
            return (size_t)(at - name);
        }
    }
    return strlen(name);
}

/* The C++ library is loaded only if there is a C++ name to read. */
static void name_function(const char *symbol, struct site_place *place)
{
    char *(*demangle)(const char *, char *, size_t *, int *) = NULL;
    void *library = strncmp(symbol, "_Z", 2) == 0 ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
    void *address = library != NULL ? dlsym(library, "__cxa_demangle") : NULL;
    memcpy(&demangle, &address, sizeof address);
    char *readable = address != NULL ? demangle(symbol, NULL, NULL, NULL) : NULL;
    snprintf(place->function, sizeof place->function, "%.*s",
             (int)(readable != NULL ? length_without_parameters(readable) : strlen(symbol)),
             readable != NULL ? readable : symbol);
    free(readable);
}

/* The line may belong to a function that was inlined, which has no symbol. */
static void find_inlined_function(Dwarf_Die *unit, Dwarf_Addr address, struct site_place *place)
{
    Dwarf_Die *scopes = NULL;
    const int count = dwarf_getscopes(unit, address, &scopes);
    for (int i = 0; i < count && dwarf_tag(&scopes[i]) != DW_TAG_subprogram; i++) {
        if (dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine &&
            dwarf_diename(&scopes[i]) != NULL) {
            name_function(dwarf_diename(&scopes[i]), place);
            break;
        }
    }
    free(scopes);
}

/* Unit by unit, because clang writes no .debug_aranges for the quicker look-up to use. */
static void find_line(Dwfl_Module *module, Dwarf_Addr address, struct site_place *place)
{
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = dwfl_module_nextcu(module, NULL, &bias);
    while (unit != NULL && dwarf_haspc(unit, address - bias) <= 0) {
        unit = dwfl_module_nextcu(module, unit, &bias);
    }
    Dwarf_Line *line = unit != NULL ? dwarf_getsrc_die(unit, address - bias) : NULL;
    const char *source = line != NULL ? dwarf_linesrc(line, NULL, NULL) : NULL;
    if (source != NULL) {
        snprintf(place->file, sizeof place->file, "%s", source);
        dwarf_lineno(line, &place->line);
        find_inlined_function(unit, address - bias, place);
    }
}

void site_resolve(struct site_resolver *resolver, const char *path, int64_t modified_s,
                  uint64_t address, struct site_place *place)
{
    *place = (struct site_place){.line = 0};
    const struct file *file = open_file(resolver, path);
    if (file == NULL || file->module == NULL || file->modified_s != modified_s) {
        return;
    }
    /* One back is inside the call itself. */
    const char *symbol = dwfl_module_addrname(file->module, address - 1);
    name_function(symbol != NULL ? symbol : "", place);
    find_line(file->module, address - 1, place);
}

void site_resolver_free(struct site_resolver *resolver)
{
    for (size_t i = 0; i < resolver->files.capacity; i++) {
        const struct file *file = resolver->files.slots[i].value;
        dwfl_end(file != NULL ? file->session : NULL);
    }
    opal_map_free(&resolver->files);
}
