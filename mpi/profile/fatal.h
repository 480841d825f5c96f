/* Leaving this rank's figures behind when the job ends without MPI_Finalize. */
#ifndef MPI_PROFILE_FATAL_H
#define MPI_PROFILE_FATAL_H

#include <signal.h>

void profile_catch_signals(void);
void profile_release_signals(void);

/* Gives the calling thread a stack for signals, unless it has one, so that even the overflow of its
 * own leaves a file. */
void profile_guard_stack(void);

/* After a sigaction of the program's: hides our handler from it, and catches again a signal that it
 * has given back its default. `old` may be null. */
void profile_review_signal(int number, struct sigaction *old, bool is_set);

/* Saves the figures because the process is about to end. The first such reason stands. */
void profile_save_last_words(const char *ended);

#endif
