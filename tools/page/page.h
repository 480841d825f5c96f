/* The frame of a page that is complete in itself: it fetches nothing.
 *
 * The C code writes sentences as HTML, tables as data, and an empty element for each chart. The
 * scripts in this folder then make tables and charts of that data, and work out no findings. */
#ifndef TOOLS_PAGE_PAGE_H
#define TOOLS_PAGE_PAGE_H

#include <stdio.h>

#include "tools/report/table.h"
#include "tools/result/result.h"

/* The title is made from the first result that the page shows, and how many others there are. */
void page_begin(FILE *page, const struct result *first, size_t others);
void page_end(FILE *page);

/* Users' text, escaped. It may be null. */
void page_text(FILE *page, const char *text);

/* Each result has an article, which begins with its finding. */
void page_begin_article(FILE *page, const char *finding);
void page_end_article(FILE *page);

/* A line on where a result came from: its file, command, label, job, date, MPI and host. */
void page_origin(FILE *page, const struct origin *origin);

/* A place for the script's function of that name to draw in. */
void page_view(FILE *page, const char *name);

/* Rows that only the script sees. Such a table's fields are made with PAGE_DATA. */
void page_data(FILE *page, const char *name, struct table table);
#define PAGE_DATA(member, kind) {FIELD(member, kind), .traits = FIELD_CSV}

#endif
