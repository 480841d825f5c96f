/* Ids for regions, counted from 0. A region gets one when an instant or a sample first falls in it.
 * Any thread may call these functions. */
#ifndef MPI_PROFILE_REGION_IDS_H
#define MPI_PROFILE_REGION_IDS_H

#include "mpi/cause/log.h"
#include "opal/region/tree.h"

/* The region's id, which is assigned now if it has none. CAUSE_NONE for a thread's root, or without
 * memory. */
uint32_t region_ids_give(const struct opal_region *region);

uint32_t region_ids_count(void);

/* A signal handler may call region_ids_find only if this returns true: it may have interrupted the
 * holder of the lock. */
bool region_ids_can_be_read(void);
uint32_t region_ids_find(const struct opal_region *region); /* or CAUSE_NONE */

#endif
