#include "mpi/profile/lead.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "mpi/profile/region_ids.h"
#include "opal/process/runtime.h"

struct lead profile_lead;
OPAL_THREAD_LOCAL bool lead_is_this_thread;

void lead_begin(void)
{
    lead_is_this_thread = true;
    profile_lead.id = (pid_t)syscall(SYS_gettid);
    profile_lead.regions = wtime_runtime()->region_thread();
}

uint32_t lead_region_at(const struct opal_region *innermost, int64_t started_ns, int64_t at_ns)
{
    while (innermost != nullptr && innermost->parent != nullptr && started_ns > at_ns) {
        innermost = innermost->parent;
        started_ns = lead_start_of(innermost);
    }
    return region_ids_give(innermost);
}
