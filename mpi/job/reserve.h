/* Memory for the few small records without which a rank could not keep step with the others. */
#ifndef MPI_JOB_RESERVE_H
#define MPI_JOB_RESERVE_H

#include <stddef.h>

/* Sets some address space aside, for a program that runs at its limit. */
void reserve_set_aside(int ranks);

/* Gives it back to the system, for the use of this process's next allocations. */
void reserve_release(void);

/* Zeroed. Draws on the reserve if it must, and past that ends the job, which would otherwise hang.
 */
void *reserve_allocate(size_t size) __attribute__((returns_nonnull));

#endif
