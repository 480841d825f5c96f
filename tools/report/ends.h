/* The tables of where the ranks of an unfinished job were. */
#ifndef TOOLS_REPORT_ENDS_H
#define TOOLS_REPORT_ENDS_H

#include "tools/report/table.h"
#include "tools/result/profile.h"

/* The caller frees both with table_free. The second has a row for each group of ranks that are at
 * one place, the odd ones first. */
struct table ends_by_rank(const struct profile *profile, bool puts_odd_first);
struct table ends_by_place(const struct profile *profile);

/* Whether some ranks at one place wait for different things. */
bool ends_differ_in_a_place(const struct profile *profile);

#endif
