/* From an address in a file to functions and lines. The build picks one resolve_*.c. */
#ifndef TOOLS_SITE_RESOLVE_H
#define TOOLS_SITE_RESOLVE_H

#include "opal/base/map.h"
#include "tools/result/profile.h"

/* Keeps the files open. Starts zeroed. */
struct site_resolver {
    struct opal_map files;
};

/* The file at the frame's path; null if it cannot be read, or is not the one that the rank ran. */
struct site_file *site_open(struct site_resolver *resolver, const struct profile_frame *frame);

/* Adds the function that a return address is in, after any that were inlined into it there. They
 * get no `location`, and what else is unknown is left so too. */
void site_resolve(struct site_file *file, uint64_t address, profile_place_list *places);

/* The one function alone, which is much quicker. The caller frees it. Null if it has no symbol. */
char *site_function_at(struct site_file *file, uint64_t address);

void site_resolver_free(struct site_resolver *resolver);

#endif
