/* The measurements behind `wtime info`. */
#ifndef TOOLS_COMMAND_INFO_CLOCKS_H
#define TOOLS_COMMAND_INFO_CLOCKS_H

#include "tools/result/info.h"

/* Adds the cost and the observed resolution of each clock on this host, MPI_Wtime's first. */
void info_compare_clocks(struct info *info);

/* Our clock against the system's. */
struct info_check info_check_clock(void);

#endif
