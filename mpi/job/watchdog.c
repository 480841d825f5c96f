#include "mpi/job/watchdog.h"

#include <errno.h>
#include <time.h>

#include "mpi/job/say.h"

static void *watch(void *data)
{
    struct watchdog *watchdog = data;
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += watchdog->seconds;
    if (sem_timedwait(&watchdog->is_over, &deadline) != 0 && errno == ETIMEDOUT) {
        job_say("%s", watchdog->line);
    }
    return nullptr;
}

/* The thread must take none of the program's signals. */
void watchdog_start(struct watchdog *watchdog)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sem_init(&watchdog->is_over, 0, 0);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    watchdog->is_running = pthread_create(&watchdog->thread, nullptr, watch, watchdog) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void watchdog_stop(struct watchdog *watchdog)
{
    if (watchdog->is_running) {
        sem_post(&watchdog->is_over);
        pthread_join(watchdog->thread, nullptr);
    }
    sem_destroy(&watchdog->is_over);
}
