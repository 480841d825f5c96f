#include "mpi/profile/timer.h"

#include "mpi/interpose/nesting.h"
#include "mpi/profile/process.h"
#include "mpi/profile/thread.h"

/* Of threads that have made no other MPI call. */
static _Atomic int64_t threadless_calls;

OPAL_HOT double profile_timer_read(front_timer next)
{
    if (interpose_outer != nullptr || OPAL_LOAD(profile.phase) != PROFILE_RECORDING) {
        return next();
    }
    if (OPAL_LIKELY(profile_own_thread != nullptr)) {
        OPAL_ADD(profile_own_thread->timer_calls, 1);
    } else {
        atomic_fetch_add(&threadless_calls, 1);
    }
    interpose_outer = &interpose_own_work;
    const double now_s = next();
    interpose_outer = nullptr;
    return now_s;
}

#define FORTRAN_TIMER(name)                                                                        \
    static _Atomic opal_function next_##name;                                                      \
    static double wrap_##name(void)                                                                \
    {                                                                                              \
        return profile_timer_read((front_timer)OPAL_LOAD(next_##name));                            \
    }

FORTRAN_TIMER(mpi_wtime_)
FORTRAN_TIMER(mpi_wtime_f08_)

const struct front_wrapper profile_timer_wrappers[] = {
    FRONT_WRAPPER(mpi_wtime_), FRONT_WRAPPER(mpi_wtime_f08_), {.name = nullptr}};

int64_t profile_timer_calls(void)
{
    int64_t calls = threadless_calls;
    EACH_THREAD (thread) {
        calls += OPAL_LOAD(thread->timer_calls);
    }
    return calls;
}
