/* wtime run */
#include <stdlib.h>

#include "config.h"
#include "tools/command/launch.h"
#include "tools/command/options.h"
#include "tools/command/subcommands.h"

struct settings {
    bool is_global;
    bool has_all_ranks;
};

static int take_option(int option, [[maybe_unused]] const char *value, void *data)
{
    struct settings *settings = data;
    *(option == 'g' ? &settings->is_global : &settings->has_all_ranks) = true;
    return COMMAND_CONTINUE;
}

static int run(int argc, char **argv)
{
    static const struct option words[] = {{"global", no_argument, nullptr, 'g'},
                                          {"all-ranks", no_argument, nullptr, 'a'},
                                          {"help", no_argument, nullptr, 'h'},
                                          {nullptr, 0, nullptr, 0}};
    static const struct command_options options = {"+:h", words, take_option};
    struct settings settings = {};
    const int status = command_parse(argc, argv, &options, &settings);
    if (status != COMMAND_CONTINUE) {
        return status;
    }
    if (settings.has_all_ranks && !settings.is_global) {
        return command_misuse("--all-ranks is for --global");
    }
    if (settings.is_global && !HAS_FRONTS) {
        return command_fail("this build has no --global; configure's summary says why");
    }
    if (settings.has_all_ranks) {
        setenv("WTIME_ALL_RANKS", "always", 1);
    }
    return launch_program(argv + optind, settings.is_global ? "libwtime_global" : "libwtime_run");
}

const struct command subcommand_run = {
    "run",
    "run a program with wtime's MPI_Wtime in place of its MPI's",
    "Usage: wtime run [--global [--all-ranks]] PROGRAM [ARGUMENT...]\n"
    "\n"
    "Becomes PROGRAM, with wtime's MPI_Wtime and MPI_Wtick in place of its MPI's.\n"
    "\n"
    "  --global     from MPI_Init on, all ranks read one clock\n"
    "  --all-ranks  promise that every rank runs this command, for hosts that share\n"
    "               no folder\n"
    "\n"
    "Example:\n"
    "  mpirun -np 2 wtime run ./app input.dat\n",
    run,
};
