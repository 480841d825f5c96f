/* What the subcommands share: their table entry, messages and options. */
#ifndef TOOLS_COMMAND_COMMAND_H
#define TOOLS_COMMAND_COMMAND_H

#include <getopt.h>
#include <stdbool.h>

#include "opal/base/compiler.h"
#include "opal/text/escape.h"
#include "opal/text/output.h"

enum command_status {
    COMMAND_CONTINUE = -1, /* from option parsing: nothing has ended the command yet */
    COMMAND_OK = 0,
    COMMAND_FAILED = 1,
    COMMAND_MISUSED = 2,
};

struct command {
    const char *name;
    const char *summary;
    const char *help;
    int (*run)(int argc, char **argv); /* argv[0] is the subcommand's name */
};

extern const struct command command_bench;
extern const struct command command_compare;
extern const struct command command_info;
extern const struct command command_profile;
extern const struct command command_report;
extern const struct command command_run;

/* The running subcommand, or null, and all the words of the command line as they were given. */
extern const struct command *command_current;
extern char **command_line;

/* Set on all ranks but one, where every rank would say the same thing. */
extern bool command_is_silent;

/* Each prints one line on standard error. The last two return the status to exit with. */
void command_note(const char *format, ...) OPAL_PRINTF(1, 2);
int command_fail(const char *format, ...) OPAL_PRINTF(1, 2);
int command_misuse(const char *format, ...) OPAL_PRINTF(1, 2);

/* Zeroed memory. Without it, the command ends with a message. */
void *command_allocate(size_t count, size_t size) __attribute__((returns_nonnull));
char *command_copy(const char *text) __attribute__((returns_nonnull));

struct command_options {
    const char *letters; /* for getopt_long: starts with ":" or "+:", and has 'h' */
    const struct option *words;
    int (*take)(int option, const char *value, void *settings);
};

/* Hands each option to take(), and deals with --help and mistakes. Leaves optind at the operands.
 */
int command_parse(int argc, char **argv, const struct command_options *options, void *settings);

/* These return COMMAND_CONTINUE, or say what the option takes. `allowed` is a list such as
 * "table, csv or json". */
int command_accept(bool is_valid, const char *option, const char *allowed, const char *value);
int command_parse_count(const char *option, const char *value, int64_t least, int64_t most,
                        int64_t *count);
int command_parse_percent(const char *option, const char *value, double *share);
int command_parse_format(const char *value, const char *allowed, enum opal_format *format);

/* Takes the format from a file's name, if that names one. The path may be null. */
int command_format_of(const char *path, const char *allowed, enum opal_format *format);

/* Whether both are one regular file. The second may be null. */
bool command_is_same_file(const char *a, const char *b);

/* opal_output_probe, _open and _commit, with a message on failure. */
int command_probe(const char *path);
int command_open(struct opal_output *output, const char *path);
int command_commit(struct opal_output *output);

#endif
