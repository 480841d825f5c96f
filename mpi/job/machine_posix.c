/* With no proof that ranks share a clock, each measures its own offset. */
#include "mpi/job/machine.h"

#include <string.h>
#include <unistd.h>

void job_machine_describe(struct job_machine *machine)
{
    memset(machine, 0, sizeof *machine);
    gethostname(machine->clock.kernel, sizeof machine->clock.kernel - 1);
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    for (long core = 0; core < cores && core < 8 * (long)sizeof machine->cores; core++) {
        machine->cores[core / 8] |= (unsigned char)(1U << core % 8);
    }
}
