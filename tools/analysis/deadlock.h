/* The ranks that can never go on. A rank is taken to be able to if any rank that it may be waiting
 * for is. That misses a deadlock until its neighbours have stopped too, but never sees one that is
 * not there: not in a long computation, nor in files that were saved at different times. */
#ifndef TOOLS_ANALYSIS_DEADLOCK_H
#define TOOLS_ANALYSIS_DEADLOCK_H

#include "tools/analysis/partners.h"

/* One flag for each of the profile's ranks, which the caller frees. */
bool *deadlock_find(const struct partners *partners);

#endif
