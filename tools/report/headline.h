/* A profile's finding in words. */
#ifndef TOOLS_REPORT_HEADLINE_H
#define TOOLS_REPORT_HEADLINE_H

#include "tools/analysis/finding.h"

/* The caller frees it. */
char *headline_of(const struct profile *profile, const struct finding *finding);

#endif
