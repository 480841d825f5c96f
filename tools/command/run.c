/* wtime run */
#include <stdlib.h>

#include "config.h"
#include "tools/command/command.h"
#include "tools/command/launch.h"

static int take_option(int option, const char *value, void *extra)
{
    (void)option;
    (void)value;
    *(const char **)extra = "libwtime_global";
    return HAS_GLOBAL ? COMMAND_CONTINUE
                      : command_fail("this build has no --global; configure's summary says why");
}

static int run(int argc, char **argv)
{
    static const struct option words[] = {
        {"global", no_argument, NULL, 'g'}, {"help", no_argument, NULL, 'h'}, {NULL, 0, NULL, 0}};
    static const struct command_options options = {"+:h", words, take_option};
    const char *extra = NULL;
    const int status = command_parse(argc, argv, &options, &extra);
    return status != COMMAND_CONTINUE ? status : launch_program(argv + optind, extra);
}

const struct command command_run = {
    "run",
    "run a program with wtime's MPI_Wtime in place of its MPI's",
    "Usage: wtime run [--global] PROGRAM [ARGUMENT...]\n"
    "\n"
    "Becomes PROGRAM, with wtime's MPI_Wtime and MPI_Wtick in place of its MPI's.\n"
    "\n"
    "  --global  from MPI_Init on, all ranks read one clock\n"
    "\n"
    "Example:\n"
    "  mpirun -np 2 wtime run ./app input.dat\n",
    run,
};
