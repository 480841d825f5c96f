#include "mpi/job/machine.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "opal/clock/system.h"

static bool read_boot_id(char *id, int size)
{
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
    if (file == nullptr) {
        return false;
    }
    const bool found = fgets(id, size, file) != nullptr;
    fclose(file);
    return found;
}

/* A kernel that has namespaces but none for time gives everyone one clock. */
static bool read_time_namespace(char *name, size_t size)
{
    return readlink("/proc/self/ns/time", name, size - 1) > 0 ||
           (errno == ENOENT && access("/proc/self/ns", F_OK) == 0);
}

void job_machine_describe(struct job_machine *machine)
{
    memset(machine, 0, sizeof *machine);
    gethostname(machine->clock.host, sizeof machine->clock.host - 1);
    /* The gettimeofday fallback keeps a correction of its own in each process. */
    machine->clock_is_known =
        read_boot_id(machine->clock.kernel, sizeof machine->clock.kernel) &&
        read_time_namespace(machine->clock.time_namespace, sizeof machine->clock.time_namespace) &&
        strcmp(opal_system_clock_name(), "gettimeofday") != 0;
    if (machine->clock.kernel[0] == '\0') {
        memcpy(machine->clock.kernel, machine->clock.host, sizeof machine->clock.kernel);
    }
    alignas(cpu_set_t) unsigned char cores[sizeof machine->cores];
    machine->cores_are_known = sched_getaffinity(0, sizeof cores, (cpu_set_t *)cores) == 0;
    if (!machine->cores_are_known) {
        memset(cores, 0xff, sizeof cores);
    }
    memcpy(machine->cores, cores, sizeof cores);
}
