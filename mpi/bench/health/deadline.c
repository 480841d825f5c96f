#include "mpi/bench/health/deadline.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "mpi/bench/health/health.h"
#include "opal/wtime.h"
#include "tools/command/command.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static double deadline_s = INFINITY;
static double allowed_s;
static char awaited[1024];

static void *watch(void *)
{
    for (;;) {
        sleep(1);
        pthread_mutex_lock(&lock);
        if (wtime_now() > deadline_s) {
            command_is_silent = false;
            command_note("no answer for %.0f s %s", allowed_s, awaited);
            _exit(HEALTH_HAS_SUSPECTS);
        }
        pthread_mutex_unlock(&lock);
    }
    return nullptr;
}

void health_set_deadline(double seconds, const char *format, ...)
{
    static bool is_watching;
    pthread_t thread;
    va_list arguments;
    va_start(arguments, format);
    pthread_mutex_lock(&lock);
    vsnprintf(awaited, sizeof awaited, format, arguments);
    allowed_s = seconds;
    deadline_s = wtime_now() + seconds;
    pthread_mutex_unlock(&lock);
    va_end(arguments);
    is_watching = is_watching || (pthread_create(&thread, nullptr, watch, nullptr) == 0 &&
                                  pthread_detach(thread) == 0);
}

void health_clear_deadline(void)
{
    pthread_mutex_lock(&lock);
    deadline_s = INFINITY;
    pthread_mutex_unlock(&lock);
}
