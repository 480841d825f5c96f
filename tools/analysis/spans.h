/* Where a slow rank's extra time lies: between which two calls, and in which region. */
#ifndef TOOLS_ANALYSIS_SPANS_H
#define TOOLS_ANALYSIS_SPANS_H

#include "tools/analysis/excess.h"
#include "tools/analysis/lookup.h"

struct span {
    char *before;
    char *after;
    char *region; /* the innermost that has half of the extra time; or null */
    struct excess excess;
};
typedef LIST_OF(struct span) span_list;

/* Those with the most extra time, the most first. */
span_list spans_of(const struct profile *profile, const struct excesses *excesses);
void spans_free(span_list *spans);

#endif
