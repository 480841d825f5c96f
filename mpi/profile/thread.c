#include "mpi/profile/thread.h"

#include "mpi/profile/lead.h"
#include "mpi/profile/process.h"
#include "mpi/profile/sampler.h"
#include "opal/process/runtime.h"

opal_pool profile_threads;
OPAL_THREAD_LOCAL struct profile_thread *profile_own_thread;

static _Atomic uint32_t count;

uint32_t profile_thread_count(void)
{
    return OPAL_MAX(count, 1);
}

struct profile_thread *profile_take_thread(void)
{
    if (profile_own_thread == nullptr) {
        struct opal_region_thread *regions = wtime_runtime()->region_thread();
        profile_own_thread = regions != nullptr
                                 ? opal_pool_take(&profile_threads, sizeof *profile_own_thread)
                                 : nullptr;
        if (profile_own_thread != nullptr) {
            if (profile_own_thread->regions == nullptr && profile.is_shared) {
                profile_own_thread->index = atomic_fetch_add(&count, 1);
                profile_own_thread->first_call_ns = (int64_t)wtime_ns();
            }
            profile_own_thread->regions = regions;
            profile_own_thread->ring = sampler_own_ring();
            if (lead_is_this_thread) {
                profile_lead.thread = profile_own_thread;
            }
        }
    }
    return profile_own_thread;
}

int64_t profile_last_progress_ns(void)
{
    int64_t last_ns = profile.began_ns;
    EACH_THREAD (thread) {
        last_ns = OPAL_MAX(last_ns, OPAL_LOAD(thread->progress_ns));
    }
    return last_ns;
}

int64_t profile_longest_call_since_ns(void)
{
    int64_t since_ns = INT64_MAX;
    EACH_THREAD (thread) {
        if (OPAL_LOAD(thread->inside) != nullptr) {
            since_ns = OPAL_MIN(since_ns, OPAL_LOAD(thread->inside_since_ns));
        }
    }
    return since_ns;
}
