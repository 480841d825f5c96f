#include "mpi/profile/thread.h"

#include "opal/process/runtime.h"

opal_pool profile_threads;
OPAL_THREAD_LOCAL struct profile_thread *profile_own_thread;

struct profile_thread *profile_take_thread(void)
{
    if (profile_own_thread == NULL) {
        struct opal_region_thread *regions = wtime_runtime()->region_thread();
        profile_own_thread =
            regions != NULL ? opal_pool_take(&profile_threads, sizeof *profile_own_thread) : NULL;
        if (profile_own_thread != NULL) {
            profile_own_thread->regions = regions;
        }
    }
    return profile_own_thread;
}
