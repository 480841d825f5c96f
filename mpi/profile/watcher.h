/* A thread of the profiler's own, which works while the program's threads cannot: it takes their
 * samples in, notices a stall, and saves the rank's figures. It calls no MPI, and takes no signal.
 */
#ifndef MPI_PROFILE_WATCHER_H
#define MPI_PROFILE_WATCHER_H

#include <stdbool.h>

/* In this order, and then again if MPI is started afresh. The first takes some time, which the
 * second spares the run. */
void watcher_prepare(void);
void watcher_start(void);
void watcher_stop(void);

/* Whether the rank has lately done little but poll in vain. */
bool watcher_sees_polling(void);

#endif
