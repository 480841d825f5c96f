/* The results that are one table and a verdict on it: those of health, tune and compare. */
#ifndef TOOLS_REPORT_VERDICTS_H
#define TOOLS_REPORT_VERDICTS_H

#include "opal/text/escape.h"
#include "tools/result/result.h"

/* As JSON, CSV or for a terminal. CSV has the main table alone. */
void verdict_write(FILE *stream, const struct result *result, enum opal_format format);

#endif
