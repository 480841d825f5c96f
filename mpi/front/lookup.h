/* Finding definitions in the objects that the process has loaded. Nothing here loads one. */
#ifndef MPI_FRONT_LOOKUP_H
#define MPI_FRONT_LOOKUP_H

/* What a call from `caller` would have reached without this library, or null. The caller may be
 * null. Also finds what dlopen has loaded with RTLD_LOCAL, as Python does. */
void *lookup_next(const char *name, const void *caller);

/* The definition of `name` in the object that holds `address`; or null. */
void *lookup_beside(const void *address, const char *name);

/* The file of the object that holds an address; "" if there is none. */
const char *lookup_file_of(const void *address);

/* Keeps the object that holds `address` loaded permanently. `for_all` also makes its symbols
 * global. */
void lookup_keep(const void *address, bool for_all);

bool lookup_is_in_front(const void *address);

#endif
