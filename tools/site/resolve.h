/* From an address in a file to a function and a line. The build picks one resolve_*.c. */
#ifndef TOOLS_SITE_RESOLVE_H
#define TOOLS_SITE_RESOLVE_H

#include "opal/base/map.h"

/* What is unknown is empty, or 0. */
struct opal_place {
    char function[256];
    char file[1024];
    int line;
};

/* Keeps the files open. Starts zeroed. */
struct opal_resolver {
    struct opal_map files;
};

/* `address` is a return address. Finds nothing in a file that has changed since `modified_s`. */
void opal_resolve(struct opal_resolver *resolver, const char *path, int64_t modified_s,
                  uint64_t address, struct opal_place *place);

void opal_resolver_free(struct opal_resolver *resolver);

#endif
