/* A profile as a page. Past 64 ranks, neighbours share a row or a cell. */
#ifndef TOOLS_PAGE_PROFILE_H
#define TOOLS_PAGE_PROFILE_H

#include <stdio.h>

#include "tools/result/result.h"

void page_profile(FILE *page, const struct result *result);

#endif
