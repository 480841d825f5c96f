/* The data behind a profile's map of ranks over time, and behind looking up one rank. */
#ifndef TOOLS_PAGE_RANKS_H
#define TOOLS_PAGE_RANKS_H

#include <stdio.h>

#include "tools/result/profile.h"

void page_ranks(FILE *page, const struct profile *profile);

#endif
