/* Memory for the end of a job, when the ranks analyse and gather their figures. */
#ifndef MPI_JOB_RESERVE_H
#define MPI_JOB_RESERVE_H

/* Sets some address space aside, in case the program uses all that its limit allows. */
void reserve_set_aside(int ranks);

/* Gives it back to the system, for the use of this process's next allocations. */
void reserve_release(void);

#endif
