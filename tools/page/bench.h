/* The page of one or more bench results: who is the fastest, the curves and their ratios. */
#ifndef TOOLS_PAGE_BENCH_H
#define TOOLS_PAGE_BENCH_H

#include <stdio.h>

#include "tools/result/result.h"

void page_bench(FILE *page, const result_list *results);

#endif
