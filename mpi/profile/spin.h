/* A spin lock for short sections. Taking it costs one exchange, and a signal handler may try it. */
#ifndef MPI_PROFILE_SPIN_H
#define MPI_PROFILE_SPIN_H

#include <sched.h>
#include <stdatomic.h>
#include <time.h>

#include "opal/base/compiler.h"

enum {
    SPIN_PATIENCE_MS = 200
};

OPAL_INLINE void spin_lock(atomic_flag *lock)
{
    while (OPAL_UNLIKELY(atomic_flag_test_and_set_explicit(lock, memory_order_acquire))) {
        sched_yield();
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
