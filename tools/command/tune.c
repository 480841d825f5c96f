/* wtime tune. The work is done by a program that is built for each MPI, from mpi/bench/tune/. */
#include "tools/command/parts.h"
#include "tools/command/subcommands.h"

const struct command subcommand_tune = {
    "tune",
    "find the MPI's fastest algorithms, and write the file that picks them",
    "Usage: mpirun -np N wtime tune [COLLECTIVE...] -o FILE [OPTION...]\n"
    "\n"
    "Tries each of the MPI's algorithms against its default, and writes what clearly\n"
    "wins as Open MPI's dynamic rules or MPICH's selection file. Prints the gain, and\n"
    "the line that uses the file.\n"
    "\n"
    "COLLECTIVE is barrier, bcast, reduce, allreduce, allgather[v], alltoall or\n"
    "reduce_scatter[_block]; by default, all of them.\n"
    "\n"
    "  -o FILE          the file for the MPI; MPICH also needs FILE.ch4\n"
    "  -m [MIN:]MAX     sizes, doubling (1:1M); or a list: 8,64,4k\n"
    "  --ranks LIST     the communicator sizes to tune, such as 8,64 or 2:64 (the job's)\n"
    "  --threshold P%   change nothing for a smaller gain (10%)\n"
    "  --commutative    promise Open MPI that every program's MPI_Op commutes, and\n"
    "  --same-types     that a broadcast's datatype is the same on all ranks; each\n"
    "                   promise lets more algorithms be tried\n"
    "  --time TIME      the most for one algorithm at one size (20ms)\n"
    "  --format FORMAT  of what is printed: table, csv or json\n"
    "  --label TEXT     a note to keep with that\n"
    "  --mpi NAME       the MPI to tune, where the launcher does not tell\n"
    "\n"
    "Example:\n"
    "  mpirun -np 2 wtime tune allreduce -m 8,64k -o tuned.rules\n",
    parts_run_job,
};
