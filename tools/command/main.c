#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "opal/clock/fast.h"
#include "tools/command/command.h"

#if !HAS_MPI
static int refuse_without_mpi(int argc, char **argv)
{
    (void)argc;
    (void)argv;
    return command_fail("this build has no MPI; configure's summary says why");
}

const struct command command_bench = {"bench", "(left out: it needs an MPI)", "",
                                      refuse_without_mpi};
#endif

static const struct command *const commands[] = {&command_info,    &command_run,
                                                 &command_bench,   &command_compare,
                                                 &command_profile, &command_report};

static void print_help(FILE *stream)
{
    fputs("Usage: wtime COMMAND [OPTION...]\n\nA wall clock for MPI programs.\n\n", stream);
    for (size_t i = 0; i < OPAL_COUNT_OF(commands); i++) {
        fprintf(stream, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\n'wtime COMMAND --help' has the options and an example.\n", stream);
}

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < OPAL_COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            return commands[i];
        }
    }
    return NULL;
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return COMMAND_MISUSED;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts(PACKAGE_STRING);
        return COMMAND_OK;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        const struct command *topic = argc > 2 ? find_command(argv[2]) : NULL;
        if (topic != NULL) {
            fputs(topic->help, stdout);
        } else {
            print_help(stdout);
        }
        return COMMAND_OK;
    }
    command_current = find_command(argv[1]);
    if (command_current == NULL) {
        return command_misuse("unknown command '%s'", argv[1]);
    }
    /* The library may not print, so this is where a mistyped setting is caught. */
    const char *setting = getenv("WTIME_CLOCK");
    if (opal_clock_setting(setting) == OPAL_COUNTER_BAD_SETTING) {
        command_note("WTIME_CLOCK takes auto or system, not '%s'", setting);
        return COMMAND_MISUSED;
    }
    return command_current->run(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
    /* Whole lines, so that the messages of several ranks do not mix. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    /* A copy, because getopt_long reorders argv. */
    command_line = command_allocate((size_t)argc + 1, sizeof *command_line);
    memcpy(command_line, argv, (size_t)argc * sizeof *argv);
    const int status = dispatch(argc, argv);
    free(command_line);
    struct opal_output standard_output = {.stream = stdout};
    return status == COMMAND_OK ? command_commit(&standard_output) : status;
}
