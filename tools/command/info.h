/* The steps of `wtime info` that are the same with and without a launcher. Both return a command
 * status. */
#ifndef TOOLS_COMMAND_INFO_H
#define TOOLS_COMMAND_INFO_H

#include "opal/text/escape.h"
#include "tools/result/result.h"

int info_parse(int argc, char **argv, enum opal_format *format);

/* Measures this host's clocks, adds them to the result, prints it and frees it. */
int info_finish(struct result *result, enum opal_format format);

#endif
