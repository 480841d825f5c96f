#include "tools/analysis/functions.h"

#include <stdlib.h>

#include "tools/base/index.h"

#define RECORD struct function_row
static const struct field fields[] = {
    {FIELD(state, TEXT), .heading = "state"},
    {FIELD(time_s, NUMBER), .heading = "time", .unit = OPAL_SECONDS},
    {FIELD(rank_max_s, NUMBER), .heading = "most", .unit = OPAL_SECONDS},
    {FIELD(max_rank, NUMBER), .heading = "on rank", .unit = OPAL_COUNT},
    {FIELD(function, TEXT), .heading = "function"},
    FIELDS_END,
};
const struct record function_row_record = {sizeof(RECORD), fields};

static int longest_first(const void *left, const void *right)
{
    const struct function_row *a = left;
    const struct function_row *b = right;
    const int order = order_of(b->time_s, a->time_s);
    return order != 0 ? order : strcmp(a->function, b->function);
}

static void add(struct function_row *row, const struct profile_rank *rank, double time_s)
{
    row->last_rank_s = (row->last_rank == rank ? row->last_rank_s : 0) + time_s;
    row->last_rank = rank;
    row->time_s += time_s;
    if (row->last_rank_s > row->rank_max_s) {
        row->rank_max_s = row->last_rank_s;
        row->max_rank = rank->rank;
    }
}

struct functions functions_open(const struct profile *profile)
{
    function_row_list rows = {};
    struct index keys = {};
    size_t *row_of_stack = memory_allocate(profile->stacks.count, sizeof *row_of_stack);
    LIST_EACH (stack, profile->stacks) {
        const char *name = stack->functions.count > 0 ? stack->functions.items[0] : "unknown";
        char *key = memory_format("%s\n%s", or_empty(stack->state), name);
        if ((row_of_stack[stack - profile->stacks.items] = index_add(&keys, key)) == rows.count) {
            *LIST_ADD(rows) = (struct function_row){.state = memory_copy_text(stack->state),
                                                    .function = memory_copy_text(name)};
        }
        free(key);
    }
    index_free(&keys);
    return (struct functions){
        .rows = rows, .row_of_stack = row_of_stack, .stacks = profile->stacks.count};
}

void functions_close(struct functions *functions)
{
    record_free_list(&function_row_record, &functions->rows.any);
    free(functions->row_of_stack);
}

struct function_row *functions_find(const struct functions *functions, double stack)
{
    return stack >= 0 && stack < (double)functions->stacks && functions->rows.items != nullptr
               ? &functions->rows.items[functions->row_of_stack[(size_t)stack]]
               : nullptr;
}

function_row_list functions_of(const struct profile *profile)
{
    const struct functions functions = functions_open(profile);
    function_row_list rows = functions.rows;
    LIST_EACH (rank, profile->ranks) {
        for (size_t i = 0; i + 1 < rank->stack_s.count; i += 2) {
            struct function_row *row = functions_find(&functions, rank->stack_s.items[i]);
            if (row != nullptr) {
                add(row, rank, fmax(rank->stack_s.items[i + 1], 0));
            }
        }
    }
    LIST_SORT(rows, longest_first);
    while (rows.count > 0 && rows.items[rows.count - 1].time_s == 0) {
        record_free(&function_row_record, &rows.items[--rows.count]);
    }
    free(functions.row_of_stack);
    return rows;
}
