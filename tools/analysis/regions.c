#include "tools/analysis/regions.h"

#include <stdlib.h>

#include "tools/base/map.h"

static int64_t whole_number(double number)
{
    return (int64_t)fmin(fmax(round(number), 0), 0x1p62);
}

/* The rank's threads are added up first, so that the least and the most are of whole ranks. */
void regions_add(struct opal_region_summary *summary, const struct profile *part)
{
    struct opal_region_summary own = {};
    LIST_EACH (region, part->regions) {
        const struct opal_region_line *line = &region->line;
        const struct opal_region_figures figures = {
            .count = whole_number(line->count),
            .total_ns = whole_number(line->total_s * 1e9),
            .min_ns = whole_number(line->min_s * 1e9),
            .max_ns = whole_number(line->max_s * 1e9),
            .user_ns = whole_number(line->user_s * 1e9),
            .system_ns = whole_number(line->system_s * 1e9),
            .self_mpi_ns = whole_number(line->self_mpi_s * 1e9),
            .self_wait_ns =
                whole_number(fmin(or_zero(region->self_wait_s), or_zero(line->self_mpi_s)) * 1e9),
        };
        opal_region_summary_add(&own, (int)fmin(line->depth, WTIME_REGION_MAX_DEPTH), region->name,
                                &figures);
    }
    opal_region_summary_assign(&own, (int)part->ranks.items[0].rank);
    opal_region_summary_walk(&own, opal_region_summary_add, summary);
    summary->failed |= own.failed;
    opal_region_summary_free(&own);
}

void regions_store(struct opal_region_summary *summary, struct profile *whole)
{
    const size_t count = opal_region_summary_order(summary);
    if (summary->failed) {
        memory_run_out();
    }
    for (size_t i = 0; i < count; i++) {
        const struct opal_region_row *row = summary->ordered[i];
        /* NaN makes the waiting unknown where it was not measured. */
        const double s_per_ns = row->mpi_ns > 0 && whole->waits_analysed == FLAG_YES &&
                                        profile_covers_all_waiting(whole)
                                    ? 1e-9
                                    : NAN;
        struct profile_region *region = record_append(&profile_region_record, &whole->regions.any);
        region->name = memory_copy_text(row->name);
        region->line = opal_region_line_of(row);
        region->wait_s = (double)row->wait_ns * s_per_ns;
        region->wait_share = region->wait_s / fmax(region->line.total_s, 1e-9);
        region->self_wait_s = (double)row->figures.self_wait_ns * s_per_ns;
    }
    opal_region_summary_free(summary);
}

void regions_give_ids(struct index *paths, const struct profile *profile, struct opal_map *ids)
{
    size_t open[WTIME_REGION_MAX_DEPTH + 2] = {}; /* by depth, from 1; each is an id plus one */
    LIST_EACH (region, profile->regions) {
        const size_t depth = (size_t)fmin(region->line.depth, WTIME_REGION_MAX_DEPTH);
        char *key = memory_format("%zx %s", open[depth], region->name);
        const size_t id = index_add(paths, key);
        free(key);
        open[depth + 1] = id + 1;
        if (ids != nullptr) {
            map_set_id(ids, region->id, (double)id);
        } else {
            region->id = (double)id;
        }
    }
}
