/* What a profile says, for a terminal. */
#ifndef TOOLS_REPORT_SUMMARY_H
#define TOOLS_REPORT_SUMMARY_H

#include "tools/report/sections.h"
#include "tools/result/result.h"

void summary_write(FILE *stream, const struct result *result, enum section_length length);

/* Lines that qualify the figures: missing ranks, calls not analysed, mismatched regions. */
void summary_write_caveats(FILE *stream, const struct profile *profile, enum opal_format format);

#endif
