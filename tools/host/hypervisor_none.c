#include "tools/host/hypervisor.h"

struct host_hypervisor host_hypervisor_find(void)
{
    return (struct host_hypervisor){.known = false};
}
