/* Prints a line if a step that cannot be abandoned takes too long, so that no hang is silent. */
#ifndef MPI_JOB_WATCHDOG_H
#define MPI_JOB_WATCHDOG_H

#include <pthread.h>
#include <semaphore.h>

struct watchdog {
    const char *line;
    int seconds;
    bool is_running;
    pthread_t thread;
    sem_t is_over;
};

/* The caller has set `line` and `seconds`. */
void watchdog_start(struct watchdog *watchdog);
void watchdog_stop(struct watchdog *watchdog);

#endif
