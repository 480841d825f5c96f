/* wtime-job: the program that the wtime command execs, with the same arguments, for the subcommands
 * that need an MPI. */
#include <string.h>

#include "mpi/bench/bench.h"
#include "mpi/bench/clocks.h"
#include "mpi/bench/health/health.h"
#include "mpi/bench/tune/tune.h"
#include "tools/command/subcommands.h"

int main(int argc, char **argv)
{
    static const struct {
        const struct command *command;
        int (*run)(int argc, char **argv);
    } jobs[] = {{&subcommand_bench, bench_run},
                {&subcommand_health, health_run},
                {&subcommand_info, clocks_run},
                {&subcommand_tune, tune_run}};
    for (size_t i = 0; argc > 1 && i < OPAL_COUNT_OF(jobs); i++) {
        if (strcmp(argv[1], jobs[i].command->name) == 0) {
            return command_run(jobs[i].command, jobs[i].run, argc, argv);
        }
    }
    return command_fail("this program is started by wtime's bench, health, info and tune");
}
