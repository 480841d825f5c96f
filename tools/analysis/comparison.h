/* The statistics of a comparison. The unit is the launch: one launch's samples share its luck. */
#ifndef TOOLS_ANALYSIS_COMPARISON_H
#define TOOLS_ANALYSIS_COMPARISON_H

#include "tools/result/result.h"

struct comparison_rules {
    double threshold;      /* a smaller difference is no clear difference */
    double assumed_spread; /* between launches, for a side that has only one */
    double tick_s; /* of the coarsest clock: medians that tie show no spread, but are not exact */
    bool in_turns; /* each launch of B was next to one of A, and shares the machine's mood */
};

/* Each side is a list of bench results, one a launch. Adds a row for each measurement that both
 * sides have, and returns how many others there are. */
size_t comparison_make(const result_list sides[2], const struct comparison_rules *rules,
                       struct comparison *comparison);

#endif
