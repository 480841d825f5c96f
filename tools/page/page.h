/* The frame of a page that is complete in itself: no script, and nothing fetched. */
#ifndef TOOLS_PAGE_PAGE_H
#define TOOLS_PAGE_PAGE_H

#include <stdio.h>

#include "tools/result/origin.h"

void page_begin(FILE *page);
void page_end(FILE *page);

/* Users' text, escaped. It may be null. */
void page_text(FILE *page, const char *text);

/* A line on where a result came from: its file, command, label, job, date, MPI and host. */
void page_origin(FILE *page, const struct origin *origin);

#endif
