#include "tools/command/environment.h"

#include <stdlib.h>

#include "tools/base/memory.h"

void environment_prepend(const char *variable, const char *entry)
{
    const char *old = getenv(variable);
    char *value = old != nullptr && *old != '\0' ? memory_format("%s:%s", entry, old)
                                                 : memory_format("%s", entry);
    if (setenv(variable, value, 1) != 0) {
        memory_run_out();
    }
    free(value);
}
