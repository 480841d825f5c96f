/* Lists of ranks in words. */
#ifndef TOOLS_REPORT_RANK_LIST_H
#define TOOLS_REPORT_RANK_LIST_H

#include <stdio.h>

#include "tools/result/record.h"

enum {
    LIST_MOST_NAMED = 6
};

/* "2 and 3", "0-63, 128", or the first few and how many there are. They are in order. */
void rank_list_write(FILE *stream, const number_list *ranks);

/* What follows a list of which only the first few have been named; nothing if all have. */
void rank_list_write_rest(FILE *stream, size_t named, size_t count);

#endif
