/* A comparison of profiles, in words and tables. */
#ifndef TOOLS_REPORT_RUNS_TEXT_H
#define TOOLS_REPORT_RUNS_TEXT_H

#include <stdio.h>

#include "opal/text/escape.h"
#include "tools/analysis/runs.h"

/* Gives the comparison its finding, and each run that of its first profile. */
void runs_conclude(struct comparison *comparison, const profile_set *sets);

/* Which profiles the runs are, with their own findings. */
void runs_write_sources(FILE *stream, const struct comparison *comparison, enum opal_format format);

/* CSV has one table: the runs in a study of scaling, and otherwise the changes. */
void runs_write_tables(FILE *stream, const struct comparison *comparison, enum opal_format format);

#endif
