/* One self-contained HTML page: inline SVG and CSS, no script, nothing fetched. */
#ifndef TOOLS_REPORT_PAGE_H
#define TOOLS_REPORT_PAGE_H

#include "tools/result/json.h"

void page_begin(FILE *page);
void page_end(FILE *page);

/* Users' text, escaped. */
void page_text(FILE *page, const char *text);

/* A line on where a result came from: its file, command, date, MPI and host. */
void page_origin(FILE *page, const json_object *result);

/* Each result has its "file". */
void page_bench(FILE *page, const json_object *results);
void page_profile(FILE *page, const json_object *result);

#endif
