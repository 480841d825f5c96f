/* wtime profile. Its options reach libwtime_profile through the environment. */
#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "mpi/job/limits.h"
#include "tools/command/files.h"
#include "tools/command/launch.h"
#include "tools/command/options.h"
#include "tools/command/subcommands.h"

static int pass_on(int status, const char *variable, const char *value)
{
    return status == COMMAND_CONTINUE && setenv(variable, value, 1) != 0
               ? command_fail("out of memory")
               : status;
}

static int take_option(int option, const char *value, void *)
{
    int64_t count = 0;
    value = value != nullptr ? value : "";
    const bool is_file = *value != '\0' && strcmp(value, "-") != 0;
    switch (option) {
    case 'o':
        return pass_on(command_accept(is_file, "-o", "a file's name", value),
                       "WTIME_PROFILE_OUTPUT", value);
    case 't':
        return pass_on(command_accept(is_file, "--timeline", "a file's name", value),
                       "WTIME_PROFILE_TIMELINE", value);
    case 'e':
        return pass_on(
            command_parse_count("--timeline-events", value, 1, PROFILE_MAX_TIMELINE_EVENTS, &count),
            "WTIME_PROFILE_EVENTS", value);
    case 'l':
        return pass_on(command_parse_label(value), "WTIME_PROFILE_LABEL", value);
    case 'q':
        return pass_on(COMMAND_CONTINUE, "WTIME_PROFILE_QUIET", "1");
    case 'p':
        return pass_on(COMMAND_CONTINUE, "WTIME_PROFILE_PAUSED", "1");
    case 'a':
        return pass_on(COMMAND_CONTINUE, "WTIME_ALL_RANKS", "always");
    default:
        return pass_on(command_parse_count("--depth", value, 1, PROFILE_MAX_DEPTH, &count),
                       "WTIME_PROFILE_DEPTH", value);
    }
}

static int run(int argc, char **argv)
{
    static const struct option words[] = {{"output", required_argument, nullptr, 'o'},
                                          {"timeline", required_argument, nullptr, 't'},
                                          {"timeline-events", required_argument, nullptr, 'e'},
                                          {"depth", required_argument, nullptr, 'd'},
                                          {"label", required_argument, nullptr, 'l'},
                                          {"quiet", no_argument, nullptr, 'q'},
                                          {"paused", no_argument, nullptr, 'p'},
                                          {"all-ranks", no_argument, nullptr, 'a'},
                                          {"help", no_argument, nullptr, 'h'},
                                          {nullptr, 0, nullptr, 0}};
    static const struct command_options options = {"+:o:qh", words, take_option};
    const int status = command_parse(argc, argv, &options, nullptr);
    if (status != COMMAND_CONTINUE) {
        return status;
    }
    const char *const files[] = {getenv("WTIME_PROFILE_OUTPUT"), getenv("WTIME_PROFILE_TIMELINE")};
    if (files[0] != nullptr && files[1] != nullptr && strcmp(files[0], files[1]) == 0) {
        return command_misuse("the profile and the timeline need a file each");
    }
    for (size_t i = 0; i < OPAL_COUNT_OF(files); i++) {
        enum opal_format format = OPAL_FORMAT_JSON;
        char path[PATH_MAX];
        if (files[i] == nullptr) {
            continue;
        }
        if (command_take_output(files[i], path) != COMMAND_CONTINUE ||
            command_format_of(path, "json", &format) != COMMAND_CONTINUE) {
            return COMMAND_MISUSED;
        }
        for (int word = optind; word < argc; word++) {
            if (command_is_same_file(argv[word], path)) {
                return command_misuse("%s is the program or its argument, and would be overwritten",
                                      path);
            }
        }
    }
    return HAS_FRONTS ? launch_program(argv + optind, "libwtime_profile")
                      : command_fail("this build has no profiler; configure's summary says why");
}

const struct command subcommand_profile = {
    "profile",
    "run a program, and find who waits for whom in its MPI calls",
    "Usage: mpirun -np N wtime profile [OPTION...] PROGRAM [ARGUMENT...]\n"
    "\n"
    "Becomes PROGRAM. At MPI_Finalize, prints a summary on standard error and\n"
    "writes a file for 'wtime report'. Compile with -g to get file names and lines.\n"
    "If the job hangs or is killed, 'wtime report FILE' explains it all the same.\n"
    "\n"
    "  -o FILE              the profile (wtime-PROGRAM-DATE-TIME-PID.json); %j is the\n"
    "                       job's id, and so on as in sbatch\n"
    "  --label TEXT         a note to keep with the profile\n"
    "  --quiet              print no summary\n"
    "  --paused             record nothing until the program calls MPI_Pcontrol(1)\n"
    "  --all-ranks          promise that every rank runs this command, for hosts that\n"
    "                       share no folder\n"
    "  --depth N            tell call sites apart by N frames (1; at most 32)\n"
    "  --timeline FILE      also write every call and region, for Perfetto\n"
    "  --timeline-events N  keep at most N of them a rank (200000; fewer past 5 ranks)\n"
    "\n"
    "Example:\n"
    "  mpirun -np 2 wtime profile -o app.json ./app input.dat\n",
    run,
};
