/* wtime bench. The work is done by a program that is built for each MPI, from mpi/bench/. */
#include <stdio.h>
#include <string.h>

#include "tools/command/parts.h"
#include "tools/command/subcommands.h"

static int run(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(command_current->help, stdout);
            return COMMAND_OK;
        }
    }
    return parts_start_job();
}

const struct command subcommand_bench = {
    "bench",
    "time MPI's collectives, with confidence intervals",
    "Usage: mpirun -np N wtime bench [COLLECTIVE...] [OPTION...]\n"
    "\n"
    "Times each call from an aligned start until the last rank leaves it.\n"
    "\n"
    "COLLECTIVE is barrier, bcast, gather[v], scatter[v], allgather[v], alltoall[v|w],\n"
    "reduce, allreduce, reduce_scatter[_block], scan or exscan; a form such as\n"
    "iallreduce or allreduce_init; pingpong; or blocking (the default), nonblocking,\n"
    "persistent or all.\n"
    "\n"
    "  -m [MIN:]MAX       sizes, doubling (1:1M); or a list: 8,64,4k; one size: 8:8\n"
    "  -i N               take exactly N samples a row\n"
    "  -x N               make N warm-up calls a row\n"
    "  -c                 check the received data\n"
    "  --precision P%     stop when the interval is within P% of the median (1%)\n"
    "  --time TIME        or when a row has taken this long (20ms)\n"
    "  --datatype TYPE    byte, char, int, long, float or double\n"
    "  --op OP            sum (the default), prod, min, max, band, bor or bxor\n"
    "  --root RANK        for rooted collectives (0)\n"
    "  --cold             use buffers that are in no cache\n"
    "  --delay RANK:TIME  make one rank late\n"
    "  --ranks LIST       rank counts, such as 2,3,8 or 2:64\n"
    "  --format FORMAT    table, csv or json; a FILE is JSON unless it ends in .csv\n"
    "  -o FILE            write the result there, and show a table; %j is the job\n"
    "  --quiet            show no table beside the file, and no progress\n"
    "  --label TEXT       a note to keep with the result\n"
    "  --mpi NAME         the MPI to time, where the launcher does not tell\n"
    "\n"
    "Example:\n"
    "  mpirun -np 2 wtime bench allreduce bcast -m 8:64k -o today.json\n",
    run,
};
