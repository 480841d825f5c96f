/* A spin lock for short sections. Taking it costs one exchange, and a signal handler may try it. */
#ifndef MPI_PROFILE_SPIN_H
#define MPI_PROFILE_SPIN_H

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "opal/base/compiler.h"

enum {
    SPIN_PATIENCE_MS = 200,
    SPIN_YIELDS = 200,
    SPIN_FIRST_NAP_NS = 20'000,
    SPIN_LONG_NAP_NS = 5'000'000,
};

/* The owner may be held up in one of the program's signal handlers. Spinning would then add to the
 * program's CPU time, and a timer on that would call the handler again and again. So a long wait is
 * spent asleep, with gaps that double. */
[[maybe_unused]] static OPAL_COLD void spin_wait_for(atomic_flag *lock)
{
    const int saved_errno = errno;
    struct timespec nap = {.tv_nsec = SPIN_FIRST_NAP_NS};
    for (int yields = 0; atomic_flag_test_and_set_explicit(lock, memory_order_acquire);) {
        if (yields < SPIN_YIELDS) {
            yields++;
            sched_yield();
        } else {
            /* Unlike the C library's function, this is no point at which a thread is cancelled. */
            syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &nap, nullptr);
            nap.tv_nsec *= nap.tv_nsec < SPIN_LONG_NAP_NS ? 2 : 1;
        }
    }
    errno = saved_errno;
}

OPAL_INLINE void spin_lock(atomic_flag *lock)
{
    if (OPAL_UNLIKELY(atomic_flag_test_and_set_explicit(lock, memory_order_acquire))) {
        spin_wait_for(lock);
    }
}

OPAL_INLINE void spin_unlock(atomic_flag *lock)
{
    atomic_flag_clear_explicit(lock, memory_order_release);
}

/* For a signal handler, which may have interrupted the lock's owner. False if it has given up. */
static inline bool spin_try_for(atomic_flag *lock, int patience_ms)
{
    const struct timespec pause = {.tv_nsec = 1000000};
    for (int tries = 0; atomic_flag_test_and_set(lock); tries++) {
        if (tries == patience_ms) {
            return false;
        }
        nanosleep(&pause, nullptr);
    }
    return true;
}

#endif
