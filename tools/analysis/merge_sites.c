#include "tools/analysis/merge_sites.h"

#include <stdlib.h>

#include "mpi/job/limits.h"
#include "tools/result/result.h"

static struct profile_call *find_call(struct merge *merge, const char *name)
{
    struct profile *whole = merge->whole;
    const size_t id = index_add(&merge->calls, or_empty(name));
    if (id == whole->calls.count) {
        struct profile_call *call = record_append(&profile_call_record, &whole->calls.any);
        call->name = memory_copy_text(or_empty(name));
    }
    return &whole->calls.items[id];
}

static void add_to_stack(text_list *stack, const profile_place_list *places)
{
    LIST_EACH (place, *places) {
        if (stack->count < PROFILE_MAX_DEPTH) {
            *LIST_ADD(*stack) = profile_place_text(place);
        }
    }
}

static void copy_stack(text_list *stack, const text_list *from)
{
    for (size_t i = 0; i < from->count && i < PROFILE_MAX_DEPTH; i++) {
        *LIST_ADD(*stack) = memory_copy_text(from->items[i]);
    }
}

/* A rank that finished without having joined has resolved its own frames already. */
static void name_site(struct merge *merge, const struct profile_site *source,
                      struct profile_site *site)
{
    const profile_place_list *first =
        source->frames.count > 0 ? places_find(&merge->places, source->frames.items) : nullptr;
    record_clear(&profile_site_record, site);
    site->name = memory_copy_text(source->name);
    record_copy(&profile_place_record, &site->place,
                first != nullptr ? first->items : &source->place);
    if (first != nullptr && (first->count > 1 || source->frames.count > 1)) {
        LIST_EACH (frame, source->frames) {
            add_to_stack(&site->stack, places_find(&merge->places, frame));
        }
    }
    copy_stack(&site->stack, &source->stack);
}

static void name_caller(const struct merging *merging, const struct profile_site *source,
                        const struct profile_site *site, struct profile_site *caller)
{
    record_clear(&profile_caller_record, caller);
    caller->site = site->id;
    caller->figures.count = 0;
    caller->name = memory_copy_text(site->name);
    caller->place.location = memory_copy_text(site->place.location);
    caller->place.function = memory_copy_text(site->place.function);
    copy_stack(&caller->stack, source->stack.count > 0 ? &source->stack : &site->stack);
    if (caller->stack.count == 0) {
        *LIST_ADD(caller->stack) = profile_place_text(&site->place);
    }
    for (size_t i = 0; i + 1 < source->addresses.count; i += 2) {
        struct places_program *program = merging_program(merging, source->addresses.items[i]);
        if (program != nullptr) {
            add_to_stack(&caller->stack, places_in(&merging->merge->places, program,
                                                   source->addresses.items[i + 1]));
        }
    }
}

/* Merges rows that have the same text, since a compiler may turn one source line into several
 * calls. Takes ownership of `row`, and returns the merged profile's row for it. */
static struct profile_site *find_row(struct merge *merge, struct profile_site *row)
{
    struct profile *whole = merge->whole;
    const bool is_caller = !isnan(row->site);
    profile_site_list *rows = is_caller ? &whole->callers : &whole->sites;
    char *key = memory_format("%.0f\n%s\n%s\n%s\n%s", or_zero(row->site), or_empty(row->name),
                              or_empty(row->place.location), or_empty(row->place.function),
                              or_empty(row->place.file));
    LIST_EACH (frame, row->stack) {
        profile_append_caller(&key, *frame);
    }
    const size_t index = index_add(is_caller ? &merge->callers : &merge->sites, key);
    free(key);
    if (index == rows->count) {
        row->id = (double)(whole->sites.count + whole->callers.count);
        *LIST_ADD(*rows) = *row;
    } else {
        record_free(is_caller ? &profile_caller_record : &profile_site_record, row);
    }
    return &rows->items[index];
}

static void add_causes(struct merging *merging, const struct profile_site *source, double site,
                       double at)
{
    map_set_id(&merging->sites, source->id, at);
    for (size_t i = 0; i + 1 < source->waited.count; i += 2) {
        const double rank = source->waited.items[i];
        const double wait_s = source->waited.items[i + 1];
        if (rank >= 0 && rank <= RESULT_MAX_RANKS && wait_s > 0) {
            blames_add(&merging->merge->blames, site, at, rank, wait_s);
            pairs_add(&merging->waited, rank, wait_s, 0);
        }
    }
}

static void widen_spread(struct profile_figures *figures, double rank, double time_s)
{
    figures->ranks = or_zero(figures->ranks) + 1;
    if (!(figures->rank_min_s <= time_s)) {
        figures->rank_min_s = time_s;
        figures->min_rank = rank;
    }
    if (!(figures->rank_max_s >= time_s)) {
        figures->rank_max_s = time_s;
        figures->max_rank = rank;
    }
}

/* Returns its index. */
static size_t add_site(struct merging *merging, const struct profile_site *source)
{
    struct merge *merge = merging->merge;
    struct profile_site row;
    name_site(merge, source, &row);
    struct profile_site *site = find_row(merge, &row);
    record_add(&profile_site_record, site, source);
    /* A call's sums come from the part's own list, which also has the calls without a site. */
    const struct profile_call details = {.figures = {.max_s = source->figures.max_s,
                                                     .sizes = source->figures.sizes,
                                                     .size_bytes = source->figures.size_bytes}};
    record_add(&profile_call_record, find_call(merge, source->name), &details);
    add_causes(merging, source, site->id, site->id);
    return (size_t)(site - merge->whole->sites.items);
}

/* Its count is unknown if any rank's is. */
static void add_caller(struct merging *merging, const struct profile_site *source,
                       size_t site_index)
{
    const struct profile_site *site = &merging->merge->whole->sites.items[site_index];
    struct profile_site row;
    name_caller(merging, source, site, &row);
    struct profile_site *caller = find_row(merging->merge, &row);
    caller->figures.count += source->figures.count;
    if (source->figures.time_s > 0) {
        record_add(&profile_caller_record, caller, source);
    }
    add_causes(merging, source, site->id, caller->id);
}

static void add_calls(struct merge *merge, const struct profile *part)
{
    LIST_EACH (call, part->calls) {
        /* Its sizes are added with its sites. */
        struct profile_call sums = *call;
        sums.figures.sizes = sums.figures.size_bytes = (number_list){};
        struct profile_call *merged = find_call(merge, call->name);
        record_add(&profile_call_record, merged, &sums);
        widen_spread(&merged->figures, part->ranks.items->rank, call->figures.time_s);
    }
}

/* Several of a rank's sites may merge into one row. Their times are added up before the minimum and
 * maximum over the ranks are updated. */
void merge_sites(struct merging *merging)
{
    struct own_time {
        size_t index;
        double time_s;
    };
    const struct profile *part = merging->part;
    struct opal_map times = {};
    struct opal_map indices = {};
    add_calls(merging->merge, part);
    LIST_EACH (site, part->sites) {
        const size_t index = add_site(merging, site);
        struct own_time *own = MAP_AT(struct own_time, times, 0, index);
        *own = (struct own_time){.index = index,
                                 .time_s = own->time_s + fmax(site->figures.time_s, 0)};
        map_set_id(&indices, site->id, (double)index);
    }
    MAP_EACH (const struct own_time, own, times) {
        widen_spread(&merging->merge->whole->sites.items[own->index].figures,
                     part->ranks.items->rank, own->time_s);
    }
    LIST_EACH (caller, part->callers) {
        if (!isnan(map_id(&indices, caller->site))) {
            add_caller(merging, caller, (size_t)map_id(&indices, caller->site));
        }
    }
    opal_map_free(&times);
    opal_map_free(&indices);
}

static int longest_call_first(const void *left, const void *right)
{
    const struct profile_call *a = left;
    const struct profile_call *b = right;
    const int order = order_of(b->figures.time_s, a->figures.time_s);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static int longest_site_first(const void *left, const void *right)
{
    const struct profile_site *a = left;
    const struct profile_site *b = right;
    int order = order_of(or_zero(b->figures.time_s), or_zero(a->figures.time_s));
    order = order != 0 ? order : strcmp(or_empty(a->name), or_empty(b->name));
    order = order != 0 ? order : strcmp(or_empty(a->place.location), or_empty(b->place.location));
    return order != 0 ? order : order_of(a->id, b->id);
}

void merge_sort_sites(struct profile *profile)
{
    LIST_SORT(profile->calls, longest_call_first);
    LIST_SORT(profile->sites, longest_site_first);
    LIST_SORT(profile->callers, longest_site_first);
}
