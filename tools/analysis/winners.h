/* Which of several bench results is the fastest in each row that they share. */
#ifndef TOOLS_ANALYSIS_WINNERS_H
#define TOOLS_ANALYSIS_WINNERS_H

#include "tools/result/result.h"

struct winner {
    char *collective;
    double ranks;
    double bytes;
    char *fastest; /* the `file` of its row */
    double fastest_s;
    char *next;
    double next_s;
    double ratio; /* the next's time over the fastest's */
    char *verdict;
    bool is_clear; /* by the rules of `wtime compare`, for one launch a side */
};
typedef LIST_OF(struct winner) winner_list;

extern const struct record winner_record;

/* The rows are those of all results, told apart by their `file`. Free the winners as records. */
winner_list winners_of(const bench_row_list *rows, double tick_s);

#endif
