#include "tools/analysis/code.h"

#include <stdlib.h>

#include "tools/analysis/shares.h"
#include "tools/analysis/spans.h"
#include "tools/base/index.h"

/* A function or state is named only if its extra time is at least this share of what balancing the
 * work would gain. */
static constexpr double TELLING_SHARE = 0.25;
/* A row whose extra time is less than this share of that gain is noise, and is left out. */
static constexpr double LISTED_SHARE = 0.02;
/* A caller is named in place of its callee if the share of its time that is extra is higher by this
 * much. */
static constexpr double CLEARER = 0.1;

#define RECORD struct code_row
static const struct field row_fields[] = {
    {FIELD(kind, TEXT), .heading = "what"},
    {FIELD(extra_s, NUMBER), .heading = "longer by", .unit = OPAL_SECONDS},
    {FIELD(own_s, NUMBER), .heading = "slow rank", .unit = OPAL_SECONDS},
    {FIELD(others_s, NUMBER), .heading = "others", .unit = OPAL_SECONDS},
    {FIELD(name, TEXT), .heading = "where"},
    FIELDS_END,
};
const struct record code_row_record = {sizeof(RECORD), row_fields};

/* A function's times include those of all that it calls. */
struct function {
    const char *name;
    struct excess excess;
    double extra_by_state_s[STACK_STATES];
    /* The slow ranks' time in it, weighted by its distance from the innermost frame. */
    double height_s;
    /* The index plus one of the last stack added, so that recursion counts once. */
    size_t last_stack;
};
typedef LIST_OF(struct function) function_list;

struct study {
    const struct profile *profile;
    struct excesses excesses;
    double gain_s;
    double sample_s; /* what one sample stands for, roughly */
    struct code code;
};

static void add_row(struct study *study, const char *kind, const char *name, struct excess excess)
{
    if (extra_of(excess) > LISTED_SHARE * study->gain_s) {
        *LIST_ADD(study->code.rows) = (struct code_row){.kind = memory_copy_text(kind),
                                                        .name = memory_copy_text(name),
                                                        .extra_s = extra_of(excess),
                                                        .own_s = excess.own_s,
                                                        .others_s = excess.others_s};
    }
}

/* Whether the extra time is more than sampling noise: about two standard deviations. */
static bool is_clear(const struct study *study, struct excess excess)
{
    return extra_of(excess) >= 2 * sqrt((excess.own_s + study->sample_s) * study->sample_s);
}

static function_list list_functions(const struct study *study)
{
    function_list functions = {};
    struct index names = {};
    for (size_t i = 0; i < study->profile->stacks.count; i++) {
        const struct profile_stack *stack = &study->profile->stacks.items[i];
        const struct excess excess = study->excesses.by_stack[i];
        for (size_t height = 0; height < stack->functions.count; height++) {
            const size_t index = index_add(&names, stack->functions.items[height]);
            struct function *function =
                index < functions.count ? &functions.items[index] : LIST_ADD(functions);
            if (function->last_stack != i + 1) {
                function->name = stack->functions.items[height];
                function->last_stack = i + 1;
                function->height_s += (double)height * excess.own_s;
                function->extra_by_state_s[profile_stack_state(stack)] += extra_of(excess);
                excess_add(&function->excess, excess);
            }
        }
    }
    index_free(&names);
    return functions;
}

static double extra_share(const struct function *function)
{
    return extra_of(function->excess) / function->excess.own_s;
}

/* The candidates are the functions with at least half of the greatest extra time, which are mostly
 * on one chain of calls. Those whose time is most purely extra are preferred, since a helper that
 * all ranks use says less than its caller. Of these the innermost is chosen, since `main` says less
 * than its callee. */
static const struct function *choose_function(const struct study *study,
                                              const function_list *functions, double least_s)
{
    double most_s = 0;
    double clearest = 0;
    const struct function *chosen = nullptr;
    LIST_EACH (function, *functions) {
        most_s = fmax(most_s, extra_of(function->excess));
    }
    least_s = fmax(least_s, most_s / 2);
    LIST_EACH (function, *functions) {
        if (extra_of(function->excess) >= least_s && is_clear(study, function->excess)) {
            clearest = fmax(clearest, extra_share(function));
        }
    }
    LIST_EACH (function, *functions) {
        if (extra_of(function->excess) >= least_s && is_clear(study, function->excess) &&
            extra_share(function) >= clearest - CLEARER &&
            (chosen == nullptr || function->height_s / function->excess.own_s <
                                      chosen->height_s / chosen->excess.own_s)) {
            chosen = function;
        }
    }
    return chosen;
}

static char *find_caller(const struct study *study, const struct function *function)
{
    struct index names = {};
    number_list extras = {};
    text_list callers = {};
    for (size_t i = 0; i < study->profile->stacks.count; i++) {
        const text_list *frames = &study->profile->stacks.items[i].functions;
        size_t above = frames->count;
        while (above > 0 && strcmp(frames->items[above - 1], function->name) != 0) {
            above--;
        }
        if (above == 0 || above == frames->count) {
            continue;
        }
        const size_t index = index_add(&names, frames->items[above]);
        if (index == extras.count) {
            *LIST_ADD(callers) = frames->items[above];
            *LIST_ADD(extras) = 0;
        }
        extras.items[index] += extra_of(study->excesses.by_stack[i]);
    }
    char *caller = nullptr;
    for (size_t i = 0; i < extras.count && caller == nullptr; i++) {
        if (extras.items[i] >= 0.75 * extra_of(function->excess) &&
            strstr(callers.items[i], "+0x") == nullptr) {
            caller = memory_copy_text(callers.items[i]);
        }
    }
    index_free(&names);
    free(extras.items);
    free(callers.items);
    return caller;
}

/* The least extra time for which a function is named. It is scaled down where the samples cover
 * only part of the time outside MPI, as they do when a rank had no core. */
static double least_telling_s(const struct study *study)
{
    double sampled_s = 0;
    double outside_s = 0;
    for (size_t i = 0; i < study->profile->stacks.count; i++) {
        sampled_s += study->excesses.by_stack[i].own_s;
    }
    MAP_EACH (const struct excess_stretch, stretch, study->excesses.stretches) {
        outside_s += stretch->excess.own_s;
    }
    return TELLING_SHARE * study->gain_s * fmax(fmin(sampled_s / outside_s, 1), TELLING_SHARE);
}

static void study_functions(struct study *study)
{
    struct code *code = &study->code;
    function_list functions = list_functions(study);
    const double telling_s = least_telling_s(study);
    const struct function *chosen = choose_function(study, &functions, telling_s);
    struct excess states[STACK_STATES] = {{}};
    for (size_t i = 0; i < study->profile->stacks.count; i++) {
        excess_add(&states[profile_stack_state(&study->profile->stacks.items[i])],
                   study->excesses.by_stack[i]);
    }
    if (chosen != nullptr) {
        code->function = memory_copy_text(chosen->name);
        code->caller = find_caller(study, chosen);
        code->function_s = extra_of(chosen->excess);
    }
    for (enum stack_kind state = STACK_RUNNING + 1; state < STACK_STATES; state++) {
        const double extra_s =
            chosen != nullptr ? chosen->extra_by_state_s[state] : extra_of(states[state]);
        const double least_s =
            chosen != nullptr ? extra_of(chosen->excess) / 2 : fmax(telling_s, code->function_s);
        if (extra_s > least_s && is_clear(study, states[state])) {
            code->state = stack_state_name(state);
            code->function_s = extra_s;
        }
        if (is_clear(study, states[state])) {
            add_row(study, "state", stack_state_name(state), states[state]);
        }
    }
    LIST_EACH (function, functions) {
        if (is_clear(study, function->excess)) {
            add_row(study, "function", function->name, function->excess);
        }
    }
    free(functions.items);
}

char *code_between_text(const char *before, const char *after)
{
    return strcmp(before, after) == 0 ? memory_format("between two calls of %s", before)
                                      : memory_format("between %s and %s", before, after);
}

static void study_stretches(struct study *study)
{
    span_list spans = spans_of(study->profile, &study->excesses);
    LIST_EACH (span, spans) {
        char *between = code_between_text(span->before, span->after);
        char *name = memory_format("%s%s%s", between, span->region != nullptr ? ", in region " : "",
                                   or_empty(span->region));
        add_row(study, "stretch", name, span->excess);
        free(name);
        free(between);
    }
    if (spans.count > 0) {
        study->code.before = memory_copy_text(spans.items->before);
        study->code.after = memory_copy_text(spans.items->after);
        study->code.region = memory_copy_text(spans.items->region);
        study->code.stretch_s = extra_of(spans.items->excess);
    }
    spans_free(&spans);
}

static int most_extra_first(const void *left, const void *right)
{
    const struct code_row *a = left;
    const struct code_row *b = right;
    const int order = order_of(b->extra_s, a->extra_s);
    return order != 0 ? order : strcmp(a->name, b->name);
}

/* The time that one sample stands for. A report on part of the run uses the weights in the ranks'
 * lists of samples. Those lists are thinned, so for a whole run, where all samples count, it is
 * estimated from the run's length. */
static double find_sample_s(const struct profile *profile)
{
    const double run_s = efficiency_of(profile).run_s;
    double most_s = 0;
    LIST_EACH (rank, profile->ranks) {
        for (size_t i = SAMPLE_NUMBERS - 1; profile->scope != nullptr && i < rank->samples.count;
             i += SAMPLE_NUMBERS) {
            most_s = fmax(most_s, rank->samples.items[i]);
        }
    }
    return profile->scope != nullptr ? most_s : fmin(fmax(run_s / 250, 0.004), 0.032);
}

struct code code_of(const struct profile *profile, const struct finding *finding)
{
    struct study study = {.profile = profile,
                          .excesses = excesses_of(profile, finding),
                          .gain_s = finding->gain_s,
                          .sample_s = find_sample_s(profile)};
    study_functions(&study);
    study_stretches(&study);
    LIST_SORT(study.code.rows, most_extra_first);
    excesses_free(&study.excesses);
    return study.code;
}

void code_free(struct code *code)
{
    record_free_list(&code_row_record, &code->rows.any);
    free(code->function);
    free(code->caller);
    free(code->before);
    free(code->after);
    free(code->region);
}
