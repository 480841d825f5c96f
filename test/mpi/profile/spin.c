/* A thread that waits long for the profiler's lock must not add to the program's CPU time. */
#include "mpi/profile/spin.h"

#include <errno.h>
#include <pthread.h>

#include "test/support/tap.h"
#include "test/support/work.h"

static constexpr int64_t HELD_NS = 400'000'000;

static atomic_flag lock = ATOMIC_FLAG_INIT;
static _Atomic bool is_waiting;
static _Atomic bool is_released;

struct waiter {
    int64_t cpu_ns;
    bool has_waited;
    bool has_kept_errno;
};

static void *wait_for_lock(void *context)
{
    struct waiter *waiter = context;
    const int64_t start_ns = work_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    is_waiting = true;
    errno = EDOM;
    spin_lock(&lock);
    waiter->has_kept_errno = errno == EDOM;
    waiter->has_waited = is_released;
    waiter->cpu_ns = work_clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
    spin_unlock(&lock);
    return nullptr;
}

int main(void)
{
    struct waiter waiter = {};
    pthread_t thread;
    spin_lock(&lock);
    if (pthread_create(&thread, nullptr, wait_for_lock, &waiter) != 0) {
        return 1;
    }
    while (!is_waiting) {
        work_sleep_ns(1'000'000);
    }
    work_sleep_ns(HELD_NS);
    is_released = true;
    spin_unlock(&lock);
    pthread_join(thread, nullptr);
    tap_check(waiter.has_waited, "a thread gets the lock only once it is free");
    tap_within((double)waiter.cpu_ns / HELD_NS, 0, 0.25, "  and is asleep for most of a long wait");
    tap_check(waiter.has_kept_errno, "  which leaves errno as it was");
    return tap_done();
}
