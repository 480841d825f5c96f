/* Latency against size, on log axes: a chart for each collective, a curve for each file and rank
 * count. */
#ifndef TOOLS_PAGE_BENCH_H
#define TOOLS_PAGE_BENCH_H

#include <stdio.h>

#include "tools/result/result.h"

void page_bench(FILE *page, const result_list *results);

#endif
