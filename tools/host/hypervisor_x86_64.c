#include "tools/host/hypervisor.h"

#include <cpuid.h>
#include <stdio.h>
#include <string.h>

#include "opal/base/compiler.h"

struct host_hypervisor host_hypervisor_find(void)
{
    static const char *const vendors[][2] = {
        {"KVMKVMKVM", "KVM"},    {"Microsoft Hv", "Microsoft"}, {"VMwareVMware", "VMware"},
        {"XenVMMXenVMM", "Xen"}, {"TCGTCGTCGTCG", "QEMU"},      {"VBoxVBoxVBox", "VirtualBox"},
    };
    unsigned int eax = 0;
    unsigned int words[3] = {};
    __cpuid(1, eax, words[0], words[1], words[2]);
    struct host_hypervisor hypervisor = {.known = true, .present = words[1] >> 31};
    if (hypervisor.present) {
        __cpuid(0x40000000, eax, words[0], words[1], words[2]);
        memcpy(hypervisor.vendor, words, sizeof words);
    }
    for (size_t i = 0; i < OPAL_COUNT_OF(vendors); i++) {
        if (strcmp(hypervisor.vendor, vendors[i][0]) == 0) {
            snprintf(hypervisor.vendor, sizeof hypervisor.vendor, "%s", vendors[i][1]);
        }
    }
    return hypervisor;
}
