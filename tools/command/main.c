#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "opal/clock/fast.h"
#include "tools/command/subcommands.h"

static const struct command *const commands[] = {
    &subcommand_info,    &subcommand_run,    &subcommand_bench,
    &subcommand_compare, &subcommand_health, &subcommand_tune,
    &subcommand_profile, &subcommand_report, &subcommand_finish};

static void print_help(FILE *stream)
{
    fputs("Usage: wtime COMMAND [OPTION...]\n\nA wall clock for MPI programs.\n\n", stream);
    for (size_t i = 0; i < OPAL_COUNT_OF(commands); i++) {
        if (commands[i]->summary != nullptr) {
            fprintf(stream, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
        }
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
    return nullptr;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return COMMAND_MISUSED;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts(PACKAGE_STRING);
        return command_flush();
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        const struct command *topic = argc > 2 ? find_command(argv[2]) : nullptr;
        if (topic != nullptr) {
            fputs(topic->help, stdout);
        } else {
            print_help(stdout);
        }
        return command_flush();
    }
    command_current = find_command(argv[1]);
    if (command_current == nullptr) {
        return command_misuse("unknown command '%s'", argv[1]);
    }
    /* The library may not print, so this is where a mistyped setting is caught. */
    const char *setting = getenv("WTIME_CLOCK");
    if (opal_clock_setting(setting) == OPAL_COUNTER_BAD_SETTING) {
        command_note("WTIME_CLOCK takes auto or system, not '%s'", setting);
        return COMMAND_MISUSED;
    }
    return command_run(command_current, command_current->run, argc, argv);
}
