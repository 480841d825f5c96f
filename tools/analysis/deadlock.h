/* Finds the ranks that can never continue.
 *
 * A rank that needs several messages can continue only if all their senders can. Any other rank is
 * assumed able to continue if any rank that it may be waiting for can. This may miss a deadlock
 * until the ranks around it have stopped too. But it never reports a false one, even during a long
 * computation, or from files that were saved at different times. */
#ifndef TOOLS_ANALYSIS_DEADLOCK_H
#define TOOLS_ANALYSIS_DEADLOCK_H

#include "tools/analysis/partners.h"

/* Like partners_open, but also fills in `is_stuck`. End it with partners_close. */
struct partners deadlock_find(const struct profile *profile);

#endif
