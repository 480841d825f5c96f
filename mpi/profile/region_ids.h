/* Regions have ids from 0, once an instant or a sample has fallen in them. Any thread may ask. */
#ifndef MPI_PROFILE_REGION_IDS_H
#define MPI_PROFILE_REGION_IDS_H

#include "mpi/cause/log.h"
#include "opal/region/tree.h"

/* CAUSE_NONE for a thread's root, and without memory. */
uint32_t region_ids_give(const struct opal_region *region);

uint32_t region_ids_count(void);

/* For a signal handler, which may go on to the next function if this one returns true. */
bool region_ids_can_be_read(void);
uint32_t region_ids_find(const struct opal_region *region); /* or CAUSE_NONE */

#endif
