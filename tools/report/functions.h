/* The table of where all ranks spend their time outside MPI. */
#ifndef TOOLS_REPORT_FUNCTIONS_H
#define TOOLS_REPORT_FUNCTIONS_H

#include "tools/report/table.h"
#include "tools/result/profile.h"

/* By the innermost function. The caller frees it with table_free. */
struct table functions_table(const struct profile *profile);

#endif
