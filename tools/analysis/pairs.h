/* What one rank has for each other rank: bytes and messages sent to it, or time waited for it. */
#ifndef TOOLS_ANALYSIS_PAIRS_H
#define TOOLS_ANALYSIS_PAIRS_H

#include "opal/base/map.h"
#include "tools/result/record.h"

/* Starts zeroed. */
struct pairs {
    struct opal_map by_rank;
};

void pairs_add(struct pairs *pairs, double rank, double amount, double count);

/* Appends the `most` largest to the lists, of which `counts` may be null, and frees the pairs.
 * Returns the sum of the amounts that were left out. */
double pairs_store(struct pairs *pairs, size_t most, number_list *ranks, number_list *amounts,
                   number_list *counts);

#endif
