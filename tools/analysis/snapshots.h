/* A rank's log, from the numbers in its file. */
#ifndef TOOLS_ANALYSIS_SNAPSHOTS_H
#define TOOLS_ANALYSIS_SNAPSHOTS_H

#include "mpi/cause/log.h"
#include "tools/result/profile.h"

/* In the log, sites and regions are identified by their indices in `part`. False if the numbers are
 * not a valid log. Either way the caller frees the log. */
bool snapshots_read(const struct profile *part, struct cause_log *log, int64_t *known_until_ns);

#endif
