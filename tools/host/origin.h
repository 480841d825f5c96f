/* Starts a result with its origin: when, where and how it is being made. */
#ifndef TOOLS_HOST_ORIGIN_H
#define TOOLS_HOST_ORIGIN_H

#include "tools/result/result.h"

/* An empty result, with the date, the command, the job, the host and the clock. With an MPI
 * library, which may be null, it also has that MPI's tuning variables. */
void host_begin_result(struct result *result, enum result_kind kind, const char *mpi_library,
                       char *const *command);

#endif
