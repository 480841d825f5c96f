/* The build picks one hypervisor_*.c. */
#ifndef TOOLS_HOST_HYPERVISOR_H
#define TOOLS_HOST_HYPERVISOR_H

struct host_hypervisor {
    bool known;
    bool present;
    char vendor[16]; /* empty if unknown */
};

struct host_hypervisor host_hypervisor_find(void);

#endif
