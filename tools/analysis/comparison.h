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

/* What holds unless the user says otherwise. */
#define COMPARISON_USUAL_RULES                                                                     \
    ((struct comparison_rules){.threshold = 0.02, .margin = INFINITY, .assumed_spread = 0.1})

/* One launch's time, with its interval. */
struct launch {
    double median_s;
    double ci_low_s;
    double ci_high_s;
};
typedef LIST_OF(struct launch) launch_list;

static inline struct launch launch_of(const struct bench_row *row)
{
    return (struct launch){
        .median_s = row->median_s, .ci_low_s = row->ci_low_s, .ci_high_s = row->ci_high_s};
}

/* Rows with the same key measure the same thing. The caller frees it. */
char *comparison_key_of(const struct bench_row *row);

/* Judges one of so many comparisons. Neither side is empty. The caller names the row, and owns its
 * verdict. */
struct comparison_row comparison_of(const launch_list *a, const launch_list *b,
                                    const struct comparison_rules *rules, size_t comparisons);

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
