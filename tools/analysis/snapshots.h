/* A rank's log, from the numbers in its file. */
#ifndef TOOLS_ANALYSIS_SNAPSHOTS_H
#define TOOLS_ANALYSIS_SNAPSHOTS_H

#include "mpi/cause/log.h"
#include "tools/result/profile.h"

/* Sites and regions get their indices in the part as their ids. False if the numbers make no log;
 * either way the caller frees it. */
bool snapshots_read(const struct profile *part, struct cause_log *log, int64_t *known_until_ns);

#endif
