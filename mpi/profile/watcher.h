/* The watcher: a thread of the profiler's own, which works even while the program's threads are
 * busy or blocked. It collects stack samples, notices a stall, and saves the rank's figures. It
 * makes no MPI call, and blocks all signals. */
#ifndef MPI_PROFILE_WATCHER_H
#define MPI_PROFILE_WATCHER_H

/* Call these in this order, and again if MPI is started afresh. watcher_prepare creates the thread,
 * which takes some time; it is separate so that this time is not part of the measured run. */
void watcher_prepare(void);
void watcher_start(void);
void watcher_stop(void);

/* Whether the rank has lately spent most of its time in polls that found nothing. */
bool watcher_sees_polling(void);

#endif
