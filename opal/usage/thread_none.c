#include "opal/usage/cpu.h"

int opal_thread_cpu_read([[maybe_unused]] wtime_usage *usage)
{
    return WTIME_ERR_UNSUPPORTED;
}

int opal_thread_cpu_granularity([[maybe_unused]] wtime_granularity *granularity)
{
    return WTIME_ERR_UNSUPPORTED;
}
