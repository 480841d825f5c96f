#include "opal/site/modules.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "opal/base/arithmetic.h"

_Atomic uint64_t opal_modules_unloads;

static struct opal_module *_Atomic modules;
static _Atomic uint32_t module_count;

const struct opal_module *opal_modules(void)
{
    return atomic_load(&modules);
}

struct opal_frame opal_known_frame_at(uintptr_t address)
{
    struct opal_module *module = atomic_load(&modules);
    while (module != nullptr &&
           (address < module->start || address >= module->end || module->is_gone)) {
        module = module->next;
    }
    return (struct opal_frame){.module = module,
                               .address = address - (module != nullptr ? module->bias : 0)};
}

struct opal_frame opal_frame_at(uintptr_t address)
{
    const struct opal_frame frame = opal_known_frame_at(address);
    if (frame.module != nullptr) {
        return frame;
    }
    opal_modules_refresh();
    return opal_known_frame_at(address);
}

static bool is_runtime(const char *path)
{
    static const char *const names[] = {
        "ld",          "linux",       "libc",      "libm",      "libmvec",   "libpthread",
        "librt",       "libdl",       "libgcc",    "libstdc++", "libc++",    "libgfortran",
        "libquadmath", "libgomp",     "libomp",    "libiomp",   "libifcore", "libifcoremt",
        "libimf",      "libsvml",     "libintlc",  "libirc",    "libflang",  "libasan",
        "libubsan",    "python",      "libpython", "libmpi",    "libmpich",  "libmpichfort",
        "libmpifort",  "libopen-pal", "libwtime"};
    const char *slash = strrchr(path, '/');
    const char *name = slash != nullptr ? slash + 1 : path;
    /* A program of the user's may be called python_test, or ld-solver. */
    const bool is_library = strstr(name, ".so") != nullptr;
    for (size_t i = 0; i < OPAL_COUNT_OF(names); i++) {
        const size_t length = strlen(names[i]);
        if (strncmp(name, names[i], length) == 0 &&
            strchr(is_library ? "._-0123456789" : "23", name[length]) != nullptr) {
            return true;
        }
    }
    return strstr(path, "/wtime-mpi/") != nullptr || strstr(path, "/mpi4py/MPI.") != nullptr;
}

static struct opal_module *add(const struct opal_module *model, const char *path,
                               const char *function)
{
    const size_t path_size = strlen(path) + 1;
    const size_t function_size = function != nullptr ? strlen(function) + 1 : 0;
    struct opal_module *module = malloc(sizeof *module + path_size + function_size);
    if (module == nullptr) {
        return nullptr;
    }
    *module = *model;
    memcpy(module->path, path, path_size);
    if (function != nullptr) {
        module->function = memcpy(module->path + path_size, function, function_size);
    }
    module->id = atomic_fetch_add(&module_count, 1);
    module->is_runtime =
        function != nullptr ? strstr(path, "-packages/mpi4py/") != nullptr : is_runtime(path);
    module->next = atomic_load(&modules);
    while (!atomic_compare_exchange_weak(&modules, &module->next, module)) {
    }
    return module;
}

struct opal_module *opal_module_of_script(const char *path, const char *function)
{
    return add(&(struct opal_module){}, path, function);
}

static void read_build_id(const unsigned char *notes, size_t size, struct opal_module *module)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        ElfW(Nhdr) note;
        memcpy(&note, notes + at, sizeof note);
        const size_t value = at + sizeof note + ((size_t)note.n_namesz + 3) / 4 * 4;
        const bool is_id = note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU";
        at = value + ((size_t)note.n_descsz + 3) / 4 * 4;
        for (size_t i = 0;
             is_id && at <= size && i < note.n_descsz && i < sizeof module->build_id / 2; i++) {
            snprintf(module->build_id + 2 * i, 3, "%02x", notes[value + i]);
        }
    }
}

static struct opal_module describe(const struct dl_phdr_info *object)
{
    struct opal_module module = {.bias = object->dlpi_addr, .start = UINTPTR_MAX};
    for (const ElfW(Phdr) *segment = object->dlpi_phdr;
         segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        const uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            module.start = OPAL_MIN(module.start, start);
            module.end = OPAL_MAX(module.end, start + segment->p_memsz);
        } else if (segment->p_type == PT_NOTE) {
            /* NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as numbers. */
            read_build_id((const unsigned char *)start, segment->p_memsz, &module);
        }
    }
    return module;
}

/* The loader's name may be relative to a folder that the program has left. The kernel's is not. */
static void find_path(const char *name, uintptr_t start, char path[PATH_MAX])
{
    if (*name == '/' && realpath(name, path) != nullptr) {
        return;
    }
    snprintf(path, PATH_MAX, "%s", name);
    FILE *maps = fopen("/proc/self/maps", "re");
    char *line = nullptr;
    size_t room = 0;
    while (maps != nullptr && getline(&line, &room, maps) > 0) {
        char *rest = nullptr;
        const uintmax_t from = strtoumax(line, &rest, 16);
        if (from <= start && start < strtoumax(rest + 1, nullptr, 16) &&
            strchr(rest, '/') != nullptr) {
            const char *file = strchr(rest, '/');
            const char *deleted = strstr(file, " (deleted)\n");
            snprintf(path, PATH_MAX, "%.*s",
                     (int)(deleted != nullptr ? (size_t)(deleted - file) : strcspn(file, "\n")),
                     file);
            break;
        }
    }
    free(line);
    if (maps != nullptr) {
        fclose(maps);
    }
}

/* Finds the module that matches `model`. With a null path, only modules that are still loaded
 * match. */
static struct opal_module *find_same(const struct opal_module *model, const char *path)
{
    struct opal_module *module = atomic_load(&modules);
    while (module != nullptr && (module->start != model->start || module->end != model->end ||
                                 strcmp(module->build_id, model->build_id) != 0 ||
                                 (path != nullptr ? strcmp(module->path, path) != 0 ||
                                                        module->modified_s != model->modified_s
                                                  : module->is_gone))) {
        module = module->next;
    }
    return module;
}

/* The loader counts its loads and unloads, so their sum names one state of the process. */
static int note(struct dl_phdr_info *object, [[maybe_unused]] size_t size, void *state)
{
    static _Atomic uint64_t last_state;
    const uint64_t now = object->dlpi_adds + object->dlpi_subs;
    if (*(uint64_t *)state == 0 && atomic_exchange(&last_state, now) == now) {
        return 1;
    }
    *(uint64_t *)state = now;
    struct opal_module model = describe(object);
    struct opal_module *module = find_same(&model, nullptr);
    if (module == nullptr) {
        char path[PATH_MAX];
        struct stat file;
        find_path(object->dlpi_name, model.start, path);
        model.modified_s = stat(path, &file) == 0 ? file.st_mtime : 0;
        module = find_same(&model, path);
        module = module != nullptr ? module : add(&model, path, nullptr);
    }
    if (module != nullptr) {
        module->last_seen = now;
        module->is_gone = false;
    }
    return 0;
}

/* Runs as a callback of dl_iterate_phdr only to hold the loader's lock, which keeps two refreshes
 * from overlapping. */
static int refresh([[maybe_unused]] struct dl_phdr_info *first, [[maybe_unused]] size_t size,
                   void *)
{
    uint64_t state = 0;
    dl_iterate_phdr(note, &state);
    for (struct opal_module *module = atomic_load(&modules); state != 0 && module != nullptr;
         module = module->next) {
        if (module->function == nullptr && module->last_seen != state &&
            !atomic_exchange(&module->is_gone, true)) {
            opal_modules_unloads++;
        }
    }
    return 1;
}

void opal_modules_refresh(void)
{
    const int saved_errno = errno;
    dl_iterate_phdr(refresh, nullptr);
    errno = saved_errno;
}
