/* The hardware and the system under this process. */
#ifndef TOOLS_HOST_FACTS_H
#define TOOLS_HOST_FACTS_H

#include "tools/result/origin.h"

/* Replaces what `facts` held. Takes some 20 ms. */
void host_describe(struct origin_host *facts);

/* The total size of all the caches that one core uses, or a generous guess where hwloc finds
 * none. */
double host_cache_bytes(void);

#endif
