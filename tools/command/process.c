#include "tools/command/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct process process_describe(long id)
{
    struct process process = {.id = id};
    char text[256];
    snprintf(text, sizeof text, "/proc/%ld/stat", id);
    FILE *file = fopen(text, "re");
    if (file == nullptr) {
        return process;
    }
    /* "ID (NAME) STATE PARENT ...", where the name may itself have brackets. */
    const char *start = fgets(text, sizeof text, file) != nullptr ? strchr(text, '(') : nullptr;
    const char *end = start != nullptr ? strrchr(start, ')') : nullptr;
    fclose(file);
    if (end != nullptr && strlen(end) > strlen(") S ")) {
        snprintf(process.name, sizeof process.name, "%.*s", (int)(end - start - 1), start + 1);
        process.parent = strtol(end + strlen(") S "), nullptr, 10);
    }
    return process;
}

bool process_is_launcher(const struct process *process)
{
    static const char *const starts[] = {"mpiexec", "mpirun", "hydra_", "orte", "prte", nullptr};
    for (const char *const *start = starts; *start != nullptr; start++) {
        if (strncmp(process->name, *start, strlen(*start)) == 0) {
            return true;
        }
    }
    return false;
}
