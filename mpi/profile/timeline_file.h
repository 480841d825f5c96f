/* The timeline's files: one for a job that finishes, and until then one for each rank. */
#ifndef MPI_PROFILE_TIMELINE_FILE_H
#define MPI_PROFILE_TIMELINE_FILE_H

void timeline_file_prepare(void);

/* Brings this rank's own file up to date. Safe in signal handlers; for one thread at a time. */
void timeline_file_catch_up(void);

/* Null unless there is such a file. */
const char *timeline_file_of_rank(void);

/* Collective if the ranks have joined. */
void timeline_file_finish(void);

#endif
