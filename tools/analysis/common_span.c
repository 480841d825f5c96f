#include "tools/analysis/common_span.h"

#include <stdlib.h>

#include "tools/analysis/window.h"

/* A cut profile is only sampled. So files whose lengths are within this ratio are left whole. */
static constexpr double ALIKE_RATIO = 0.95;

/* These tell whether a rank lacked a core. Its history does not have them, so they are scaled. */
static void scale_usage(struct profile_rank *cut, const struct profile_rank *whole)
{
    const double share = whole->wall_s > 0 ? cut->wall_s / whole->wall_s : 0;
    cut->user_s = share * whole->user_s;
    cut->system_s = share * whole->system_s;
    cut->starved_s = share * whole->starved_s;
}

struct common_span common_span_of(const struct profile *whole)
{
    struct common_span span = {.profile = whole};
    double shortest_s = INFINITY;
    LIST_EACH (rank, whole->ranks) {
        span.length_s = fmax(span.length_s, rank->saved_s);
        shortest_s = fmin(shortest_s, isnan(rank->saved_s) ? rank->wall_s : rank->saved_s);
    }
    if (whole->scope != nullptr || span.length_s == 0 ||
        shortest_s >= ALIKE_RATIO * span.length_s) {
        return span;
    }
    struct problem problem;
    span.cut = memory_allocate(1, sizeof *span.cut);
    record_copy(&profile_record, span.cut, whole);
    if (!window_apply(span.cut, (struct window){.to_s = shortest_s}, &problem)) {
        common_span_free(&span);
        return span;
    }
    for (size_t i = 0; i < whole->ranks.count; i++) {
        scale_usage(&span.cut->ranks.items[i], &whole->ranks.items[i]);
    }
    span.profile = span.cut;
    span.length_s = shortest_s;
    return span;
}

void common_span_free(struct common_span *span)
{
    if (span->cut != nullptr) {
        record_free(&profile_record, span->cut);
        free(span->cut);
        span->cut = nullptr;
    }
}
