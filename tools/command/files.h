/* The files that a subcommand writes. Those that return an int return a command status. */
#ifndef TOOLS_COMMAND_FILES_H
#define TOOLS_COMMAND_FILES_H

#include "opal/text/output.h"
#include "tools/command/command.h"

/* Whether both are one regular file. The second may be null. */
bool command_is_same_file(const char *a, const char *b);

/* opal_output_probe, _open and _commit, with a message on failure. */
int command_probe(const char *path);
int command_open(struct opal_output *output, const char *path);
int command_commit(struct opal_output *output);

/* Where work in progress for that file is kept: nowhere, which is "", unless it is or will be a
 * regular file. */
void command_name_partial(const char *path, char partial[PATH_MAX + 8]);

/* The value of -o, with %j and its kin replaced. COMMAND_CONTINUE if all is well. */
int command_take_output(const char *pattern, char path[PATH_MAX]);

#endif
