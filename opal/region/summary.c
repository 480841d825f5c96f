#include "opal/region/summary.h"

#include <stdlib.h>

#include "opal/base/arithmetic.h"

static struct opal_region_figures figures_of(const struct opal_region *region, bool is_alive,
                                             int64_t now_ns)
{
    struct opal_region_figures figures = {
        .count = OPAL_LOAD(region->count),
        .total_ns = OPAL_LOAD(region->total_ns),
        .min_ns = OPAL_LOAD(region->min_ns),
        .max_ns = OPAL_LOAD(region->max_ns),
        .user_ns = OPAL_LOAD(region->user_ns),
        .system_ns = OPAL_LOAD(region->system_ns),
        .self_mpi_ns = OPAL_LOAD(region->self_mpi_ns),
        .source = region,
    };
    const int64_t started_ns = OPAL_LOAD(region->started_ns);
    if (is_alive && started_ns > 0) {
        const int64_t open_ns = OPAL_MAX(now_ns - (started_ns - 1), 0);
        figures.count++;
        figures.total_ns += open_ns;
        figures.min_ns = OPAL_MIN(figures.min_ns, open_ns);
        figures.max_ns = OPAL_MAX(figures.max_ns, open_ns);
    }
    figures.min_ns = OPAL_MIN(figures.min_ns, figures.max_ns);
    return figures;
}

static const struct opal_region *region_after(const struct opal_region *region)
{
    const struct opal_region *next = atomic_load(&region->first_child);
    for (; next == nullptr && region != nullptr; region = region->parent) {
        next = atomic_load(&region->next_sibling);
    }
    return next;
}

int64_t opal_region_walk(struct opal_regions *regions, opal_region_visitor visit, void *context)
{
    const int64_t now_ns = (int64_t)wtime_ns();
    int64_t mismatches = 0;
    for (struct opal_pooled *pooled = atomic_load(&regions->threads); pooled != nullptr;
         pooled = pooled->next) {
        const struct opal_region_thread *thread = (const struct opal_region_thread *)pooled;
        const struct opal_region *region = atomic_load(&thread->root);
        mismatches += OPAL_LOAD(thread->mismatches);
        while (region != nullptr && (region = region_after(region)) != nullptr) {
            const struct opal_region_figures figures =
                figures_of(region, atomic_load(&pooled->in_use), now_ns);
            visit(context, region->depth - 1, region->name, &figures);
        }
    }
    return mismatches;
}

static void widen(struct opal_extremes *into, const struct opal_extremes *other, bool is_first)
{
    if (is_first || other->least_ns < into->least_ns) {
        into->least_ns = other->least_ns;
        into->least_rank = other->least_rank;
    }
    if (is_first || other->most_ns > into->most_ns) {
        into->most_ns = other->most_ns;
        into->most_rank = other->most_rank;
    }
}

static void add_figures(struct opal_region_figures *into, const struct opal_region_figures *other)
{
    if (other->count > 0) {
        into->min_ns = into->count > 0 ? OPAL_MIN(into->min_ns, other->min_ns) : other->min_ns;
    }
    into->max_ns = OPAL_MAX(into->max_ns, other->max_ns);
    into->count = opal_add_saturating(into->count, other->count);
    into->total_ns = opal_add_saturating(into->total_ns, other->total_ns);
    into->user_ns = opal_add_saturating(into->user_ns, other->user_ns);
    into->system_ns = opal_add_saturating(into->system_ns, other->system_ns);
    into->self_mpi_ns = opal_add_saturating(into->self_mpi_ns, other->self_mpi_ns);
    into->self_wait_ns = opal_add_saturating(into->self_wait_ns, other->self_wait_ns);
    widen(&into->wall, &other->wall, into->ranks == 0);
    widen(&into->cpu, &other->cpu, into->ranks == 0);
    into->ranks += other->ranks;
}

static struct opal_region_row *find_row(struct opal_region_summary *summary,
                                        struct opal_region_row *parent, const char *name)
{
    const size_t name_offset = offsetof(struct opal_region_row, name);
    uint64_t key = 0;
    struct opal_region_row *row =
        opal_map_find_name(&summary->by_name, parent, name, name_offset, &key);
    if (row != nullptr || (row = opal_map_add(&summary->by_name, (uintptr_t)parent, key,
                                              name_offset, name)) == nullptr) {
        return row;
    }
    struct opal_region_row **last = parent != nullptr ? &parent->last_child : &summary->last_top;
    row->parent = parent;
    row->depth = parent != nullptr ? parent->depth + 1 : 0;
    *(*last != nullptr    ? &(*last)->next_sibling
      : parent != nullptr ? &parent->first_child
                          : &summary->first) = row;
    *last = row;
    return row;
}

void opal_region_summary_add(void *summary, int depth, const char *name,
                             const struct opal_region_figures *figures)
{
    struct opal_region_summary *into = summary;
    struct opal_region_row *parent = into->latest;
    while (parent != nullptr && parent->depth >= depth) {
        parent = parent->parent;
    }
    into->latest = find_row(into, parent, name);
    if (into->latest != nullptr) {
        add_figures(&into->latest->figures, figures);
    } else {
        into->failed = true;
    }
}

struct opal_region_row *opal_region_row_after(const struct opal_region_row *row)
{
    struct opal_region_row *next = row->first_child;
    for (; next == nullptr && row != nullptr; row = row->parent) {
        next = row->next_sibling;
    }
    return next;
}

void opal_region_summary_assign(struct opal_region_summary *summary, int rank)
{
    for (struct opal_region_row *row = summary->first; row != nullptr;
         row = opal_region_row_after(row)) {
        struct opal_region_figures *figures = &row->figures;
        const int64_t cpu_ns = opal_add_saturating(figures->user_ns, figures->system_ns);
        figures->ranks = 1;
        figures->wall = (struct opal_extremes){figures->total_ns, figures->total_ns, rank, rank};
        figures->cpu = (struct opal_extremes){cpu_ns, cpu_ns, rank, rank};
    }
}

void opal_region_summary_walk(const struct opal_region_summary *summary, opal_region_visitor visit,
                              void *context)
{
    for (const struct opal_region_row *row = summary->first; row != nullptr;
         row = opal_region_row_after(row)) {
        visit(context, row->depth, row->name, &row->figures);
    }
}

void opal_region_summary_free(struct opal_region_summary *summary)
{
    opal_map_free(&summary->by_name);
    free(summary->ordered);
    *summary = (struct opal_region_summary){};
}
