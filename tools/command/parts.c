#include "tools/command/parts.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "mpi/job/launcher.h"
#include "opal/process/runtime.h"
#include "tools/base/memory.h"
#include "tools/command/command.h"
#include "tools/command/process.h"

enum {
    MOST_PARTS = 64,
    MOST_ANCESTORS = 8,
};

struct parts {
    char folder[PATH_MAX + 16];
    size_t count;
    char names[MOST_PARTS][NAME_MAX + 1];
};

const char *parts_find_library(char folder[PATH_MAX])
{
    Dl_info library;
    Dl_info command;
    if (!dladdr(wtime_runtime(), &library) || !dladdr(&command_current, &command) ||
        library.dli_fbase == command.dli_fbase || realpath(library.dli_fname, folder) == nullptr) {
        return nullptr;
    }
    char *slash = strrchr(folder, '/');
    *slash = '\0';
    return slash + 1;
}

/* Where a build without shared libraries keeps its own, in the build tree or installed. */
static bool find_static_libraries(char folder[PATH_MAX])
{
    char command[PATH_MAX];
    if (realpath("/proc/self/exe", command) == nullptr) {
        return false;
    }
    *strrchr(command, '/') = '\0';
    char *built = memory_format("%s/.libs", command);
    char *installed = memory_format("%s/../lib", command);
    const bool is_found =
        realpath(built, folder) != nullptr || realpath(installed, folder) != nullptr;
    free(built);
    free(installed);
    return is_found;
}

/* The caller frees it. */
static char *file_of(const struct parts *parts, const char *name, const char *file)
{
    return memory_format("%s/%s/%s", parts->folder, name, file);
}

static void find_parts(struct parts *parts)
{
    char libraries[PATH_MAX];
    struct dirent **entries = nullptr;
    parts->count = 0;
    if (parts_find_library(libraries) == nullptr && !find_static_libraries(libraries)) {
        return;
    }
    snprintf(parts->folder, sizeof parts->folder, "%s/wtime-mpi", libraries);
    const int count = scandir(parts->folder, &entries, nullptr, alphasort);
    for (int i = 0; i < count; i++) {
        char *program = file_of(parts, entries[i]->d_name, "wtime-job");
        if (entries[i]->d_name[0] != '.' && access(program, X_OK) == 0 &&
            parts->count < MOST_PARTS) {
            snprintf(parts->names[parts->count++], sizeof parts->names[0], "%s",
                     entries[i]->d_name);
        }
        free(program);
        free(entries[i]);
    }
    free(entries);
}

static struct parts_names names_of(const struct parts *parts)
{
    struct parts_names names = {""};
    for (size_t i = 0; i < parts->count; i++) {
        const size_t length = strlen(names.text);
        snprintf(names.text + length, sizeof names.text - length, "%s%s", i > 0 ? ", " : "",
                 parts->names[i]);
    }
    return names;
}

struct parts_names parts_list(void)
{
    struct parts parts;
    find_parts(&parts);
    return names_of(&parts);
}

/* The part's own program reads the other options, and takes this one too. */
const char *parts_wanted(void)
{
    const char *wanted = nullptr;
    for (char **word = command_line + 2; *word != nullptr; word++) {
        const char *option = *word + strspn(*word, "-");
        const size_t length = strcspn(option, "=");
        if (option > *word && length >= 2 && length <= 3 && strncmp(option, "mpi", length) == 0) {
            wanted = option[length] == '=' ? option + length + 1 : word[1];
        }
    }
    return wanted;
}

typedef bool (*part_test)(const struct parts *parts, const char *name, const char *value);

/* Keeps the parts that pass the test, if any does. */
static bool narrow(struct parts *parts, part_test passes, const char *value)
{
    size_t kept = 0;
    for (size_t i = 0; i < parts->count; i++) {
        if (passes(parts, parts->names[i], value)) {
            memmove(parts->names[kept++], parts->names[i], sizeof parts->names[0]);
        }
    }
    parts->count = kept > 0 ? kept : parts->count;
    return kept > 0;
}

static bool is_named([[maybe_unused]] const struct parts *parts, const char *name,
                     const char *wanted)
{
    return strcasecmp(name, wanted) == 0;
}

static bool starts_with([[maybe_unused]] const struct parts *parts, const char *name,
                        const char *start)
{
    return strncasecmp(name, start, strlen(start)) == 0;
}

static bool lacks_start(const struct parts *parts, const char *name, const char *start)
{
    return !starts_with(parts, name, start);
}

static bool has_word([[maybe_unused]] const struct parts *parts, const char *name, const char *word)
{
    return strstr(name, word) != nullptr;
}

/* Each part has a link to the launcher that it was built beside. Stores where it and the program
 * really are. */
static bool resolve_both(const struct parts *parts, const char *name, const char *program,
                         char paths[2][PATH_MAX])
{
    char *link = file_of(parts, name, "mpiexec");
    const bool exist =
        realpath(link, paths[0]) != nullptr && realpath(program, paths[1]) != nullptr;
    free(link);
    return exist;
}

static bool has_launcher(const struct parts *parts, const char *name, const char *program)
{
    char paths[2][PATH_MAX];
    return resolve_both(parts, name, program, paths) && strcmp(paths[0], paths[1]) == 0;
}

static bool has_launcher_beside(const struct parts *parts, const char *name, const char *program)
{
    char paths[2][PATH_MAX];
    if (!resolve_both(parts, name, program, paths)) {
        return false;
    }
    *strrchr(paths[0], '/') = *strrchr(paths[1], '/') = '\0';
    return strcmp(paths[0], paths[1]) == 0;
}

static bool narrow_by_running_launcher(struct parts *parts)
{
    struct process process = process_describe(getppid());
    for (int i = 0; i < MOST_ANCESTORS && !process_is_launcher(&process); i++) {
        process = process_describe(process.parent);
    }
    char program[64];
    snprintf(program, sizeof program, "/proc/%ld/exe", process.id);
    return process_is_launcher(&process) && narrow(parts, has_launcher_beside, program);
}

/* The first mpiexec along PATH shows which MPI's module is loaded. */
static void narrow_by_path(struct parts *parts)
{
    for (const char *folder = getenv("PATH"); folder != nullptr;) {
        const int length = (int)strcspn(folder, ":");
        char *program = memory_format("%.*s/mpiexec", length, folder);
        const bool exists = access(program, X_OK) == 0;
        if (exists) {
            narrow(parts, has_launcher, program);
        }
        free(program);
        /* NOLINTNEXTLINE(*ArrayBound): strcspn stays inside the text. */
        folder = !exists && folder[length] == ':' ? folder + length + 1 : nullptr;
    }
}

/* Leaves the parts that may be the launcher's. True if that is sure, and not only likely. */
static bool narrow_by_launcher(struct parts *parts)
{
    const enum launcher_kind kind = launcher_kind();
    const bool is_only_one = parts->count == 1;
    bool is_own = false;
    if (kind == LAUNCHER_OPEN_MPI || kind == LAUNCHER_SLURM_PMIX) {
        is_own = narrow(parts, has_word, "openmpi");
    } else if (kind == LAUNCHER_HYDRA || kind == LAUNCHER_SLURM_PMI2) {
        is_own = narrow(parts, has_word, "mpich");
    }
    const bool is_mpirun = kind == LAUNCHER_OPEN_MPI || kind == LAUNCHER_HYDRA;
    const bool is_sure = is_mpirun ? is_own && narrow_by_running_launcher(parts) : is_only_one;
    if (!is_sure) {
        narrow_by_path(parts);
    }
    /* An MPI that is there under both ABIs is timed under its own. */
    narrow(parts, lacks_start, "abi-");
    return is_sure;
}

static int choose(struct parts *parts)
{
    const struct parts_names all = names_of(parts);
    const char *wanted = parts_wanted();
    if (parts->count == 0) {
        return command_fail("wtime has not been built for any MPI; add one with "
                            "'make install MPICC=mpicc' where it was built");
    }
    if (wanted != nullptr && !narrow(parts, is_named, wanted) &&
        !narrow(parts, starts_with, wanted)) {
        return command_misuse("--mpi takes one of %s, not '%s'; 'make install MPICC=...' adds one",
                              all.text, wanted);
    }
    const bool is_sure = (wanted != nullptr && parts->count == 1) || narrow_by_launcher(parts);
    if (parts->count > 1) {
        return command_misuse("cannot tell which MPI is meant; give --mpi one of %s",
                              names_of(parts).text);
    }
    if (!is_sure) {
        command_note("no launcher tells its MPI, so this is %s; --mpi takes one of %s",
                     parts->names[0], all.text);
    }
    return COMMAND_CONTINUE;
}

int parts_start_job(void)
{
    struct parts parts;
    find_parts(&parts);
    command_is_silent = launcher_rank() > 0;
    int status = choose(&parts);
    if (status == COMMAND_CONTINUE) {
        char *program = file_of(&parts, parts.names[0], "wtime-job");
        execv(program, command_line);
        status = command_fail("cannot run %s: %s", program, strerror(errno));
        free(program);
    }
    command_let_rank_0_speak();
    return status;
}

int parts_run_job(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(command_current->help, stdout);
            return COMMAND_OK;
        }
    }
    return parts_start_job();
}
