/* The running subcommand, and its messages. */
#ifndef TOOLS_COMMAND_COMMAND_H
#define TOOLS_COMMAND_COMMAND_H

#include "opal/base/compiler.h"

enum command_status {
    COMMAND_CONTINUE = -1, /* from option parsing: nothing has ended the command yet */
    COMMAND_OK = 0,
    COMMAND_FAILED = 1,
    COMMAND_MISUSED = 2,
};

struct command {
    const char *name;
    const char *summary; /* null for one that only wtime itself calls */
    const char *help;
    int (*run)(int argc, char **argv); /* argv[0] is the subcommand's name */
};

/* The running subcommand, or null, and all the words of the command line as they were given. */
extern const struct command *command_current;
extern char **command_line;

/* Set on all ranks but one, where every rank would say the same thing. */
extern bool command_is_silent;

/* Each prints one line on standard error. The last two return the status to exit with. */
void command_note(const char *format, ...) OPAL_PRINTF(1, 2);
int command_fail(const char *format, ...) OPAL_PRINTF(1, 2);
int command_misuse(const char *format, ...) OPAL_PRINTF(1, 2);

/* For a silent rank that is about to fail: a launcher ends the job at the first failure, which
 * must not come before rank 0's message. */
void command_let_rank_0_speak(void);

/* Runs `run` as that subcommand, given main's arguments. Returns the status to exit with. */
int command_run(const struct command *command, int (*run)(int argc, char **argv), int argc,
                char **argv);

/* Flushes standard output, and says so if that fails. Returns a command status. */
int command_flush(void);

#endif
