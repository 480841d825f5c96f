/* A lock for a few instructions. Taking it costs one exchange, and a signal handler may try it. */
#ifndef MPI_PROFILE_SPIN_H
#define MPI_PROFILE_SPIN_H

#include <sched.h>
#include <stdatomic.h>

#include "opal/base/compiler.h"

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

#endif
