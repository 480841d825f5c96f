#include "tools/analysis/pairs.h"

#include <stdlib.h>

#include "tools/result/result.h"

struct pair {
    double rank;
    double amount;
    double count;
};

void pairs_add(struct pairs *pairs, double rank, double amount, double count)
{
    if (!(rank >= 0 && rank <= RESULT_MAX_RANKS && amount >= 0)) {
        return;
    }
    struct pair *pair = opal_map_find(&pairs->by_rank, 0, (uint64_t)rank);
    if (pair == nullptr) {
        pair =
            memory_checked(opal_map_add(&pairs->by_rank, 0, (uint64_t)rank, sizeof *pair, nullptr));
    }
    pair->rank = floor(rank);
    pair->amount += amount;
    pair->count += count;
}

static int largest_first(const void *left, const void *right)
{
    const struct pair *a = *(struct pair *const *)left;
    const struct pair *b = *(struct pair *const *)right;
    return a->amount != b->amount ? order_of(b->amount, a->amount) : order_of(a->rank, b->rank);
}

double pairs_store(struct pairs *pairs, size_t most, number_list *ranks, number_list *amounts,
                   number_list *counts)
{
    size_t count = 0;
    double left_out = 0;
    struct pair **sorted = memory_checked(opal_map_sorted(&pairs->by_rank, largest_first, &count));
    for (size_t i = 0; i < count; i++) {
        if (i >= most) {
            left_out += sorted[i]->amount;
            continue;
        }
        *LIST_ADD(*ranks) = sorted[i]->rank;
        *LIST_ADD(*amounts) = sorted[i]->amount;
        if (counts != nullptr) {
            *LIST_ADD(*counts) = sorted[i]->count;
        }
    }
    free(sorted);
    opal_map_free(&pairs->by_rank);
    return left_out;
}
