#include <math.h>
#include <stdlib.h>

#include "tools/analysis/merge.h"
#include "tools/result/read.h"

/* Every pair up to 512 ranks; past that, a file grows with the ranks and not with their square. */
#define MOST_PAIRS 262144.0
#define LEAST_PER_RANK 32.0

struct pair {
    double values[3]; /* rank, amount, count */
};

void profile_pairs_add(struct profile_pairs *pairs, double rank, double amount, double count)
{
    if (!(rank >= 0 && rank <= OPAL_RESULT_MAX_RANKS && amount >= 0)) {
        return;
    }
    struct pair *pair = opal_map_find(&pairs->by_rank, 0, (uint64_t)rank);
    if (pair != NULL ||
        (pair = opal_map_add(&pairs->by_rank, 0, (uint64_t)rank, sizeof *pair, NULL)) != NULL) {
        *pair = (struct pair){{floor(rank), pair->values[1] + amount, pair->values[2] + count}};
    }
}

static int largest_first(const void *left, const void *right)
{
    const double *a = (*(struct pair *const *)left)->values;
    const double *b = (*(struct pair *const *)right)->values;
    return a[1] != b[1] ? (a[1] < b[1]) - (a[1] > b[1]) : (a[0] > b[0]) - (a[0] < b[0]);
}

double profile_pairs_store(struct profile_pairs *pairs, double job_size, json_object *row,
                           const char *const keys[3])
{
    const size_t most = (size_t)fmax(MOST_PAIRS / fmax(job_size, 1), LEAST_PER_RANK);
    size_t count = 0;
    double left_out = 0;
    struct pair **sorted = (struct pair **)opal_map_sorted(&pairs->by_rank, largest_first, &count);
    for (int field = 0; field < 3 && keys[field] != NULL && count > 0; field++) {
        json_object *list = opal_json_add_array(row, keys[field]);
        for (size_t i = 0; i < count && i < most; i++) {
            json_object_array_add(list, opal_json_new_number(sorted[i]->values[field]));
        }
    }
    for (size_t i = most; i < count; i++) {
        left_out += sorted[i]->values[1];
    }
    free(sorted);
    opal_map_free(&pairs->by_rank);
    return left_out;
}
