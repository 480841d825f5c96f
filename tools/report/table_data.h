/* A table as JSON inside a page, for tools/page/table.js to show. */
#ifndef TOOLS_REPORT_TABLE_DATA_H
#define TOOLS_REPORT_TABLE_DATA_H

#include "opal/text/table.h"
#include "tools/report/table.h"

/* `indent_key` names the column that indents the first; it may be null. Writes nothing for a table
 * without rows. */
void table_data_write(FILE *page, const struct table *table, const struct opal_table *cells,
                      const char *indent_key);

#endif
