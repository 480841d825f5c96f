/* wtime health. The work is done by a program that is built for each MPI, from mpi/bench/health/.
 */
#include "tools/command/parts.h"
#include "tools/command/subcommands.h"

const struct command subcommand_health = {
    "health",
    "find the host or link that makes a job slow",
    "Usage: mpirun -np N wtime health [OPTION...]\n"
    "\n"
    "Measures the links between the hosts, and each rank's core, memory and clock. Names\n"
    "what is far worse than the others, or past a limit, and then exits with status 3.\n"
    "Start a rank on each core that should be checked.\n"
    "\n"
    "  --max-latency TIME       for a link, such as 2us\n"
    "  --min-bandwidth RATE     for a link, such as 9000MB/s or 100Gbit/s\n"
    "  --max-noise P%           of a core's time, lost to interruptions\n"
    "  --max-work TIME          for a core's fixed piece of work\n"
    "  --min-memory RATE        for a host, with all its ranks copying\n"
    "  --max-clock-offset TIME  of a host's time of day, from the middle host's (1s)\n"
    "  --rounds N               partners for each host (32); or all\n"
    "  --time TIME              how long each look watches for interruptions (1s)\n"
    "  --format FORMAT          table, csv or json; a FILE is JSON unless it ends in .csv\n"
    "  -o FILE                  write the result there, and show the table; %j is the job\n"
    "  --quiet                  show no table beside the file, and no progress\n"
    "  --label TEXT             a note to keep with the result\n"
    "  --mpi NAME               the MPI to use, where the launcher does not tell\n"
    "\n"
    "Example:\n"
    "  mpirun -np 1 wtime health --time 100ms --max-work 1s -o health.json\n",
    parts_run_job,
};
