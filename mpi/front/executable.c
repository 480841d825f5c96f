#include "mpi/front/executable.h"

#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct image {
    const char *bytes;
    size_t size;
};

static bool has_text(struct image image, const char *text)
{
    return memmem(image.bytes, image.size, text, strlen(text)) != nullptr;
}

static bool fits(struct image image, size_t offset, size_t size)
{
    return offset <= image.size && size <= image.size - offset;
}

static bool table_defines(struct image image, const ElfW(Shdr) * table, const ElfW(Shdr) * names,
                          const char *name)
{
    if (!fits(image, table->sh_offset, table->sh_size)) {
        return false;
    }
    const ElfW(Sym) *symbols = (const void *)(image.bytes + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
        const size_t offset = names->sh_offset + symbols[i].st_name;
        if (symbols[i].st_shndx != SHN_UNDEF && fits(image, offset, strlen(name) + 1) &&
            memcmp(image.bytes + offset, name, strlen(name) + 1) == 0) {
            return true;
        }
    }
    return false;
}

static struct executable inspect(struct image image)
{
    const ElfW(Ehdr) *header = (const void *)image.bytes;
    const size_t count =
        fits(image, header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr))) ? header->e_shnum : 0;
    for (size_t i = 0; i < count; i++) {
        const ElfW(Shdr) *sections = (const void *)(image.bytes + header->e_shoff);
        if (sections[i].sh_type == SHT_SYMTAB && sections[i].sh_link < count) {
            const ElfW(Shdr) *names = &sections[sections[i].sh_link];
            return (struct executable){
                .holds_mpi = table_defines(image, &sections[i], names, "PMPI_Init"),
                .holds_wtime = table_defines(image, &sections[i], names, "wtime_now")};
        }
    }
    /* The executable is stripped, so look for strings that an MPI's messages contain. */
    const bool holds_mpi =
        has_text(image, "MPI_COMM_SELF") && has_text(image, "MPI_Init") && has_text(image, "PMI");
    return (struct executable){.holds_mpi = holds_mpi,
                               .holds_wtime = holds_mpi && has_text(image, "WTIME_CLOCK")};
}

struct executable executable_inspect(void)
{
    struct executable found = {};
    struct stat status;
    const int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return found;
    }
    const size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = size > 0 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    close(file);
    if (bytes != MAP_FAILED) {
        found = inspect((struct image){.bytes = bytes, .size = size});
        munmap(bytes, size);
    }
    return found;
}
