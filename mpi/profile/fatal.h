/* Leaving this rank's figures behind when the job ends without MPI_Finalize. */
#ifndef MPI_PROFILE_FATAL_H
#define MPI_PROFILE_FATAL_H

void profile_catch_signals(void);
void profile_release_signals(void);

/* Saves the figures because the process is about to end. The first such reason stands. */
void profile_save_last_words(const char *ended);

#endif
