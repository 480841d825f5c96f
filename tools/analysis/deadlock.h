/* The ranks that can never go on. One that needs several messages needs all their senders to. Any
 * other is taken to be able to if any rank that it may be waiting for is. That can miss a deadlock
 * until its neighbours have stopped too, but never sees one that is not there: not in a long
 * computation, nor in files that were saved at different times. */
#ifndef TOOLS_ANALYSIS_DEADLOCK_H
#define TOOLS_ANALYSIS_DEADLOCK_H

#include "tools/analysis/partners.h"

/* Opens the partners, with their `is_stuck` filled in. */
struct partners deadlock_find(const struct profile *profile);

#endif
