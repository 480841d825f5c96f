/* The statistics of a comparison. The unit is the launch: one launch's samples share its luck. */
#ifndef TOOLS_ANALYSIS_COMPARISON_H
#define TOOLS_ANALYSIS_COMPARISON_H

#include "tools/result/result.h"

struct comparison_rules {
    double threshold; /* a smaller difference is no clear difference */
    double margin;    /* a gate cannot tell if noise might hide a greater slowdown; else infinite */
    double assumed_spread; /* between launches, for a side that has only one */
    double tick_s; /* of the coarsest clock: medians that tie show no spread, but are not exact */
    bool in_turns; /* each launch of B was next to one of A, and shares the machine's mood */
};

/* The measurements that only one side has. */
struct comparison_gaps {
    size_t only_in[2];
    const struct bench_row *first_only_in_a;
};

/* Each side is a list of bench results, one a launch. Adds a row for each measurement that both
 * sides have. */
struct comparison_gaps comparison_make(const result_list sides[2],
                                       const struct comparison_rules *rules,
                                       struct comparison *comparison);

#endif
