/* Each is defined in the file of its name. */
#ifndef TOOLS_COMMAND_SUBCOMMANDS_H
#define TOOLS_COMMAND_SUBCOMMANDS_H

#include "tools/command/command.h"

extern const struct command subcommand_bench;
extern const struct command subcommand_compare;
extern const struct command subcommand_finish;
extern const struct command subcommand_health;
extern const struct command subcommand_info;
extern const struct command subcommand_profile;
extern const struct command subcommand_report;
extern const struct command subcommand_run;
extern const struct command subcommand_tune;

#endif
