#include "tools/command/preload.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config.h"
#include "tools/command/command.h"
#include "tools/command/environment.h"

/* The linker's name for the header of this executable. */
extern const ElfW(Ehdr) __ehdr_start; /* NOLINT(*-reserved-identifier) */

/* LD_PRELOAD splits at spaces and the search path does not, so a library in such a folder goes by
 * its bare name. */
static int preload(const char *folder, const char *stem, const char *suffix)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s", folder, stem, suffix);
    const bool has_space = strchr(folder, ' ') != nullptr;
    const char *entry = has_space ? path + strlen(folder) + 1 : path;
    if (access(path, R_OK) != 0) {
        return command_fail("cannot preload %s: %s", path, strerror(errno));
    }
    if (has_space) {
        environment_prepend("LD_LIBRARY_PATH", folder);
    }
    environment_prepend("LD_PRELOAD", entry);
    /* A second copy, from which mpi/front/exec.c mends the first. */
    environment_prepend("WTIME_PRELOAD", entry);
    return COMMAND_OK;
}

/* Ours go ahead of the user's, which may name the MPI itself; MPI_Wtime hands its calls on to any
 * tool among them. */
int preload_arrange(const char *folder, const char *name, const char *tool)
{
    /* AddressSanitizer refuses to start behind a preload, in case that replaces malloc. */
    environment_prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
    unsetenv("WTIME_PRELOAD");
    const char *suffix = name + strcspn(name, ".");
    const int status = preload(folder, "libwtime", suffix);
    return status == COMMAND_OK && HAS_FRONTS ? preload(folder, tool, suffix) : status;
}

static const char *elf_obstacle(FILE *file)
{
    ElfW(Ehdr) header;
    if (fread(&header, sizeof header, 1, file) != 1 || memcmp(&header, ELFMAG, SELFMAG) != 0) {
        return nullptr; /* a script */
    }
    if (header.e_ident[EI_CLASS] != __ehdr_start.e_ident[EI_CLASS] ||
        header.e_machine != __ehdr_start.e_machine) {
        return "it is built for another kind of CPU";
    }
    ElfW(Phdr) segment;
    fseek(file, (long)header.e_phoff, SEEK_SET);
    for (int i = 0; i < header.e_phnum && fread(&segment, sizeof segment, 1, file) == 1; i++) {
        if (segment.p_type == PT_INTERP) {
            return nullptr;
        }
    }
    return "it is statically linked";
}

const char *preload_obstacle(const char *path)
{
    FILE *file = fopen(path, "re");
    if (file == nullptr) {
        return nullptr;
    }
    const char *obstacle = elf_obstacle(file);
    fclose(file);
    return obstacle;
}
