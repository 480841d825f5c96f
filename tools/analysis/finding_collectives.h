/* The finding of a profile whose waiting is only that in blocking collectives. */
#ifndef TOOLS_ANALYSIS_FINDING_COLLECTIVES_H
#define TOOLS_ANALYSIS_FINDING_COLLECTIVES_H

#include "tools/analysis/finding.h"

struct finding finding_in_collectives(const struct profile *profile);

#endif
