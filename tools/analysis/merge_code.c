#include "tools/analysis/merge_code.h"

#include <stdlib.h>

#include "mpi/cause/analysis.h"
#include "mpi/job/stack_kinds.h"
#include "opal/base/arithmetic.h"

static double or_minus_one(double id)
{
    return isnan(id) ? -1 : id;
}

static double find_state(struct merge *merge, struct profile_state state)
{
    const double numbers[] = {state.state, state.site, state.before, state.cause, state.region};
    uint64_t key = 0;
    for (size_t i = 0; i < OPAL_COUNT_OF(numbers); i++) {
        key = opal_hash_mix(key + 1, map_key(numbers[i]));
    }
    size_t *place = MAP_AT(size_t, merge->states, map_key(state.site), key); /* from 1 */
    if (*place == 0) {
        *LIST_ADD(merge->whole->states) = state;
        *place = merge->whole->states.count;
    }
    return (double)(*place - 1);
}

static void take_history(const struct merging *merging, struct profile_rank *rank)
{
    struct profile *whole = merging->merge->whole;
    number_list history = {};
    list_reserve(&history.any, rank->history.count / HISTORY_NUMBERS, sizeof *history.items);
    whole->history_s = isnan(whole->history_s) ? rank->history_s : whole->history_s;
    for (size_t i = 0;
         rank->history_s == whole->history_s && i + HISTORY_NUMBERS <= rank->history.count;
         i += HISTORY_NUMBERS) {
        const double *sight = &rank->history.items[i];
        const bool is_known = sight[0] >= 0 && sight[0] < CAUSE_PAUSED;
        const struct profile_state state = {
            .state = is_known ? floor(sight[0]) : CAUSE_PAUSED,
            .site = is_known ? map_id(&merging->sites, sight[1]) : NAN,
            .before = sight[0] == CAUSE_OUTSIDE ? map_id(&merging->sites, sight[2]) : NAN,
            .cause = sight[0] == CAUSE_WAITING && sight[2] >= 0 ? sight[2] : NAN,
            .region = is_known ? map_id(&merging->regions, sight[3]) : NAN};
        *LIST_ADD(history) = find_state(merging->merge, state);
    }
    free(rank->history.items);
    rank->history = history;
    rank->history_s = NAN;
    for (size_t i = 0; i + STRETCH_NUMBERS <= rank->stretches.count; i += STRETCH_NUMBERS) {
        double *stretch = &rank->stretches.items[i];
        stretch[0] = or_minus_one(map_id(&merging->sites, stretch[0]));
        stretch[1] = or_minus_one(map_id(&merging->sites, stretch[1]));
        stretch[2] = or_minus_one(map_id(&merging->regions, stretch[2]));
    }
}

/* The index of this stack in the merged profile, where it is added if it is new. The caller keeps
 * ownership of the texts. */
static double find_stack(struct merge *merge, const char *state, const text_list *functions)
{
    char *key = memory_copy_text(state);
    LIST_EACH (function, *functions) {
        profile_append_caller(&key, *function);
    }
    const size_t index = index_add(&merge->stacks, key);
    free(key);
    if (index == merge->whole->stacks.count) {
        const struct profile_stack stack = {.state = (char *)state, .functions = *functions};
        record_copy(&profile_stack_record, LIST_ADD(merge->whole->stacks), &stack);
    }
    return (double)index;
}

static char *name_of(const struct profile_place *place)
{
    return *place->function != '\0' ? place->function : place->location;
}

/* The merged profile's index for the stack that ends at a node, whose parents the caller has
 * checked. The stack is cut short where a module is missing. */
static double stack_of_node(const struct merging *merging, const number_list *code, size_t index)
{
    struct places *places = &merging->merge->places;
    const double *chain[STACK_MOST_FRAMES + 2];
    size_t depth = 0;
    for (; depth < OPAL_COUNT_OF(chain) && index >= STACK_STATES; depth++) {
        chain[depth] = &code->items[index * CODE_NUMBERS];
        index = (size_t)chain[depth][0];
    }
    /* The exact address, if there is one, shows what was inlined into the function. */
    const bool has_place = depth > 1 && chain[0][1] == STACK_PLACE;
    text_list functions = {};
    for (size_t i = depth; i-- > has_place;) {
        const double *node = i + 1 == depth && has_place ? chain[0] : chain[i];
        struct places_program *program = merging_program(merging, node[2]);
        if (program == nullptr) {
            break;
        }
        const profile_place_list *found = node[1] == STACK_FUNCTION
                                              ? places_of_function(places, program, node[3])
                                              : places_in(places, program, node[3]);
        if (node[1] == STACK_PLACE && *found->items->function == '\0') {
            found = places_of_function(places, program, chain[i][3]);
        }
        LIST_EACH (place, *found) {
            *LIST_ADD(functions) = name_of(place);
        }
    }
    const double stack =
        find_stack(merging->merge, stack_state_name(OPAL_MIN(index, STACK_STATES - 1)), &functions);
    free(functions.items);
    return stack;
}

/* Appends each node's stack to `stacks`, and returns pairs of node index and self time. Stops at a
 * node whose parent does not come before it. */
static number_list take_tree(const struct merging *merging, const number_list *code,
                             number_list *stacks)
{
    number_list own = {};
    for (size_t index = 0; (index + 1) * CODE_NUMBERS <= code->count; index++) {
        const double *node = &code->items[index * CODE_NUMBERS];
        if (index >= STACK_STATES && !(node[0] >= 0 && node[0] < (double)index)) {
            break;
        }
        *LIST_ADD(*stacks) = stack_of_node(merging, code, index);
        *LIST_ADD(own) = (double)index;
        *LIST_ADD(own) = fmax(node[4], 0);
        if (index >= STACK_STATES) {
            own.items[2 * (size_t)node[0] + 1] -= fmax(node[4], 0);
        }
    }
    return own;
}

static double stack_at(const number_list *stacks, double index)
{
    return index >= 0 && index < (double)stacks->count ? stacks->items[(size_t)index] : -1;
}

/* A rank that finished without having joined has resolved its own stacks already, and has no `code`
 * tree. */
static void take_stacks(const struct merging *merging, struct profile_rank *rank)
{
    number_list stacks = {};
    number_list own = rank->stack_s;
    if (rank->code.count > 0) {
        free(own.items);
        own = take_tree(merging, &rank->code, &stacks);
    }
    for (size_t i = 0; rank->code.count == 0 && i < merging->part->stacks.count; i++) {
        const struct profile_stack *stack = &merging->part->stacks.items[i];
        *LIST_ADD(stacks) = find_stack(merging->merge, or_empty(stack->state), &stack->functions);
    }
    struct opal_map places = {}; /* by stack: the index of its seconds in the new list */
    rank->stack_s = (number_list){};
    for (size_t i = 0; i + 1 < own.count; i += 2) {
        const double stack = stack_at(&stacks, own.items[i]);
        /* A smaller time is only rounding error. */
        if (stack < 0 || !(own.items[i + 1] > 1e-4)) {
            continue;
        }
        size_t *place = MAP_AT(size_t, places, 0, map_key(stack));
        if (*place == 0) {
            *LIST_ADD(rank->stack_s) = stack;
            *place = rank->stack_s.count;
            *LIST_ADD(rank->stack_s) = 0;
        }
        rank->stack_s.items[*place] += round(own.items[i + 1] * 1e5) / 1e5;
    }
    for (size_t i = 0; i + SAMPLE_NUMBERS <= rank->samples.count; i += SAMPLE_NUMBERS) {
        double *sample = &rank->samples.items[i];
        sample[1] = stack_at(&stacks, sample[1]);
        sample[2] = or_minus_one(map_id(&merging->regions, sample[2]));
    }
    opal_map_free(&places);
    free(own.items);
    free(stacks.items);
    free(rank->code.items);
    rank->code = (number_list){};
}

void merge_code(struct merging *merging, struct profile_rank *rank)
{
    rank->in_site = map_id(&merging->sites, rank->in_site);
    rank->after_site = map_id(&merging->sites, rank->after_site);
    take_history(merging, rank);
    take_stacks(merging, rank);
}
