#include "mpi/job/say.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const int write_signals[] = {SIGPIPE, SIGXFSZ};

void job_raise_shield(struct job_shield *shield)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < OPAL_COUNT_OF(write_signals); i++) {
        sigaddset(&blocked, write_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &shield->mask);
    sigpending(&shield->pending);
}

void job_lower_shield(const struct job_shield *shield)
{
    const struct timespec no_wait = {};
    for (size_t i = 0; i < OPAL_COUNT_OF(write_signals); i++) {
        sigset_t one;
        sigemptyset(&one);
        sigaddset(&one, write_signals[i]);
        /* Discards the signal that the write raised. One that was pending before is the program's
         * own. */
        if (!sigismember(&shield->pending, write_signals[i])) {
            sigtimedwait(&one, nullptr, &no_wait);
        }
    }
    pthread_sigmask(SIG_SETMASK, &shield->mask, nullptr);
}

void job_say(const char *format, ...)
{
    const int saved_errno = errno;
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)snprintf(line, sizeof line, "wtime %s: ", job_tool_name);
    vsnprintf(line + length, sizeof line - length, format, arguments);
    va_end(arguments);
    length = strlen(line);
    line[length++] = '\n';

    struct job_shield shield;
    job_raise_shield(&shield);
    const ssize_t ignored = write(STDERR_FILENO, line, length);
    (void)ignored;
    job_lower_shield(&shield);
    errno = saved_errno;
}
