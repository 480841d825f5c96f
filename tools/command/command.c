#include "tools/command/command.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "opal/text/escape.h"
#include "opal/text/output.h"
#include "tools/base/memory.h"
#include "tools/command/progress.h"

const struct command *command_current;
char **command_line;
bool command_is_silent;

static OPAL_PRINTF(2, 0) void say(bool with_hint, const char *format, va_list arguments)
{
    char *message = nullptr;
    if (command_is_silent || vasprintf(&message, format, arguments) < 0) {
        return;
    }
    const char *name = command_current != nullptr ? command_current->name : "";
    const char *gap = command_current != nullptr ? " " : "";
    progress_clear();
    fprintf(stderr, "wtime%s%s: ", gap, name);
    opal_write_text(stderr, message, OPAL_FORMAT_TABLE);
    if (with_hint) {
        fprintf(stderr, " (see 'wtime%s%s --help')", gap, name);
    }
    fputc('\n', stderr);
    free(message);
}

void command_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(false, format, arguments);
    va_end(arguments);
}

int command_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(false, format, arguments);
    va_end(arguments);
    return COMMAND_FAILED;
}

int command_misuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(true, format, arguments);
    va_end(arguments);
    return COMMAND_MISUSED;
}

void command_let_rank_0_speak(void)
{
    const struct timespec grace = {.tv_sec = 1};
    if (command_is_silent) {
        nanosleep(&grace, nullptr);
    }
}

int command_run(const struct command *command, int (*run)(int argc, char **argv), int argc,
                char **argv)
{
    /* Whole lines, so that the messages of several ranks do not mix. */
    setvbuf(stderr, nullptr, _IOLBF, BUFSIZ);
    command_current = command;
    /* A copy, because getopt_long reorders argv. */
    command_line = memory_allocate((size_t)argc + 1, sizeof *command_line);
    memcpy(command_line, argv, (size_t)argc * sizeof *argv);
    const int status = run(argc - 1, argv + 1);
    free(command_line);
    return status == COMMAND_OK ? command_flush() : status;
}

int command_flush(void)
{
    struct opal_output standard_output = {.stream = stdout};
    const int error = opal_output_commit(&standard_output);
    return error == 0 ? COMMAND_OK : command_fail("cannot write the output: %s", strerror(error));
}
