/* What a profile says, for a terminal. */
#ifndef TOOLS_REPORT_SUMMARY_H
#define TOOLS_REPORT_SUMMARY_H

#include "tools/analysis/shares.h"
#include "tools/report/sections.h"
#include "tools/result/result.h"

void summary_write(FILE *stream, const struct result *result, enum section_length length);

/* Lines that qualify the figures: missing ranks, calls not analysed, mismatched regions. */
void summary_write_caveats(FILE *stream, const struct profile *profile, enum opal_format format);

/* The lines under the shares. */
void summary_write_efficiency(FILE *stream, const struct profile *profile, enum opal_format format);

/* Null for a share that this profile has not measured. */
const char *summary_share_name(const struct profile *profile, enum share share);

#endif
