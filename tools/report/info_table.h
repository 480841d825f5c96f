/* What `wtime info` found, as tables. CSV has only that of the clocks. */
#ifndef TOOLS_REPORT_INFO_TABLE_H
#define TOOLS_REPORT_INFO_TABLE_H

#include "opal/text/escape.h"
#include "tools/result/result.h"

void info_write_tables(FILE *stream, const struct result *result, enum opal_format format);

#endif
