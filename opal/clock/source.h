/* Which hardware the kernel's own clock runs on. The build picks one source_*.c. */
#ifndef OPAL_CLOCK_SOURCE_H
#define OPAL_CLOCK_SOURCE_H

enum {
    OPAL_SOURCE_NAME_SIZE = 64
};

/* False where the system does not say. Safe in signal handlers; keeps errno. */
bool opal_kernel_source(char name[OPAL_SOURCE_NAME_SIZE]);

#endif
