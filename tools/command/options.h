/* Reading a subcommand's options. */
#ifndef TOOLS_COMMAND_OPTIONS_H
#define TOOLS_COMMAND_OPTIONS_H

#include <getopt.h>

#include "opal/text/escape.h"
#include "tools/command/command.h"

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
int command_parse_label(const char *value);
int command_parse_format(const char *value, const char *allowed, enum opal_format *format);

/* Takes the format from a file's name, if that names one. The path may be null. */
int command_format_of(const char *path, const char *allowed, enum opal_format *format);

#endif
