/* wtime-job: the program that `wtime bench` and `wtime info` become, with their own arguments. */
#include <string.h>

#include "mpi/bench/bench.h"
#include "mpi/bench/clocks.h"
#include "tools/command/subcommands.h"

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], subcommand_bench.name) == 0) {
        return command_run(&subcommand_bench, bench_run, argc, argv);
    }
    if (argc > 1 && strcmp(argv[1], subcommand_info.name) == 0) {
        return command_run(&subcommand_info, clocks_run, argc, argv);
    }
    return command_fail("this program is started by 'wtime bench' and 'wtime info'");
}
