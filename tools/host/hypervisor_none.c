#include "tools/host/hypervisor.h"

struct opal_hypervisor opal_hypervisor_find(void)
{
    return (struct opal_hypervisor){.known = false};
}
