/* Printing and writing from inside the user's program, without harming it. */
#ifndef MPI_JOB_SAY_H
#define MPI_JOB_SAY_H

#include <signal.h>

#include "opal/base/compiler.h"

/* The word after "wtime" in messages, such as "profile". Each tool defines it. */
extern OPAL_HIDDEN const char job_tool_name[];

/* One line on standard error. Keeps errno. */
void job_say(const char *format, ...) OPAL_PRINTF(1, 2);

/* A write to a closed pipe, or past `ulimit -f`, raises a signal that would end the program.
 * Between these two calls, such a write by this thread only fails. Safe in signal handlers. */
struct job_shield {
    sigset_t mask;
    sigset_t pending;
};
void job_raise_shield(struct job_shield *shield);
void job_lower_shield(const struct job_shield *shield);

#endif
