/* The measurements behind `wtime info`. */
#ifndef TOOLS_COMMAND_INFO_H
#define TOOLS_COMMAND_INFO_H

#include "tools/result/json.h"

/* Adds "clocks": the cost and the observed resolution of each clock on this host. */
void info_compare_clocks(json_object *info);

/* Adds "self_check": our clock against the system's. False if it failed. */
bool info_check_clock(json_object *info);

#endif
