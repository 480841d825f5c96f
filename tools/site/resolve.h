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

/* Appends to `places` the functions that were inlined at a return address, innermost first, and
 * then the function that contains it. Their `location`, and anything that cannot be found, is left
 * unknown. */
void site_resolve(struct site_file *file, uint64_t address, profile_place_list *places);

/* Only the name of the containing function, which is much quicker. The caller frees it. Null if
 * there is no symbol. */
char *site_function_at(struct site_file *file, uint64_t address);

void site_resolver_free(struct site_resolver *resolver);

#endif
