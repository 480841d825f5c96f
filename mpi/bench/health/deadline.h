/* MPI cannot give up on a message, so a dead link would hang the job in silence. A thread ends the
 * process instead, and says what it was waiting for. */
#ifndef MPI_BENCH_HEALTH_DEADLINE_H
#define MPI_BENCH_HEALTH_DEADLINE_H

#include "opal/base/compiler.h"

/* Replaces the deadline before it. */
void health_set_deadline(double seconds, const char *format, ...) OPAL_PRINTF(2, 3);
void health_clear_deadline(void);

#endif
