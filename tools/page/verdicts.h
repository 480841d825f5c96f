/* The pages of health, tune and compare. */
#ifndef TOOLS_PAGE_VERDICTS_H
#define TOOLS_PAGE_VERDICTS_H

#include <stdio.h>

#include "tools/result/result.h"

void page_verdict(FILE *page, const struct result *result);

#endif
