/* The collector of every call and region, written on the global clock in the Trace Event format. */
#ifndef MPI_PROFILE_TIMELINE_H
#define MPI_PROFILE_TIMELINE_H

#include <stdbool.h>

#include "opal/base/compiler.h"

extern OPAL_HIDDEN bool profile_timeline_is_on;

void profile_timeline_begin(void);
void profile_timeline_add(const char *name, int64_t start_ns, int64_t end_ns);

/* Writes the file. Collective if the ranks have joined. */
void profile_timeline_end(void);

#endif
