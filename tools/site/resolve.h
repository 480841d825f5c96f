/* From an address in a file to a function and a line. The build picks one resolve_*.c. */
#ifndef TOOLS_SITE_RESOLVE_H
#define TOOLS_SITE_RESOLVE_H

#include "opal/base/map.h"

/* What is unknown is empty, or 0. */
struct site_place {
    char function[256];
    char file[1024];
    int line;
};

/* Keeps the files open. Starts zeroed. */
struct site_resolver {
    struct opal_map files;
};

/* `address` is a return address. Finds nothing in a file that has changed since `modified_s`. */
void site_resolve(struct site_resolver *resolver, const char *path, int64_t modified_s,
                  uint64_t address, struct site_place *place);

void site_resolver_free(struct site_resolver *resolver);

#endif
