#include "tools/report/functions.h"

#include <stdlib.h>

#include "tools/base/index.h"

struct function {
    char *state;
    double time_s;
    double rank_max_s;
    double max_rank;
    char *function;
    double last_rank_s; /* of the rank that is being added */
    const struct profile_rank *last_rank;
};

#define RECORD struct function
static const struct field fields[] = {
    {FIELD(state, TEXT), .heading = "state"},
    {FIELD(time_s, NUMBER), .heading = "time", .unit = OPAL_SECONDS},
    {FIELD(rank_max_s, NUMBER), .heading = "most", .unit = OPAL_SECONDS},
    {FIELD(max_rank, NUMBER), .heading = "on rank", .unit = OPAL_COUNT},
    {FIELD(function, TEXT), .heading = "function"},
    FIELDS_END,
};
static const struct record record = {sizeof(RECORD), fields};

static int longest_first(const void *left, const void *right)
{
    const struct function *a = left;
    const struct function *b = right;
    const int order = order_of(b->time_s, a->time_s);
    return order != 0 ? order : strcmp(a->function, b->function);
}

static void add(struct function *row, const struct profile_rank *rank, double time_s)
{
    row->last_rank_s = (row->last_rank == rank ? row->last_rank_s : 0) + time_s;
    row->last_rank = rank;
    row->time_s += time_s;
    if (row->last_rank_s > row->rank_max_s) {
        row->rank_max_s = row->last_rank_s;
        row->max_rank = rank->rank;
    }
}

struct table functions_table(const struct profile *profile)
{
    LIST_OF(struct function) rows = {0};
    struct index keys = {0};
    size_t *row_of_stack = memory_allocate(profile->stacks.count, sizeof *row_of_stack);
    LIST_EACH (stack, profile->stacks) {
        const char *name = stack->functions.count > 0 ? stack->functions.items[0] : "unknown";
        char *key = memory_format("%s\n%s", or_empty(stack->state), name);
        if ((row_of_stack[stack - profile->stacks.items] = index_add(&keys, key)) == rows.count) {
            *LIST_ADD(rows) = (struct function){.state = memory_copy_text(stack->state),
                                                .function = memory_copy_text(name)};
        }
        free(key);
    }
    LIST_EACH (rank, profile->ranks) {
        for (size_t i = 0; i + 1 < rank->stack_s.count; i += 2) {
            const double stack = rank->stack_s.items[i];
            if (stack >= 0 && stack < (double)profile->stacks.count && rows.items != NULL) {
                add(&rows.items[row_of_stack[(size_t)stack]], rank,
                    fmax(rank->stack_s.items[i + 1], 0));
            }
        }
    }
    LIST_SORT(rows, longest_first);
    while (rows.count > 0 && rows.items[rows.count - 1].time_s == 0) {
        record_free(&record, &rows.items[--rows.count]);
    }
    free(row_of_stack);
    index_free(&keys);
    return TABLE_OF(record, rows);
}
