#include "tools/analysis/spans.h"

#include <stdlib.h>

#include "opal/base/arithmetic.h"

/* If one side (the slow ranks, or the others) has less than this share of the other side's time in
 * a stretch, it is taken not to run that code. */
static constexpr double HARDLY = 0.1;

enum {
    MOST_SPANS = 50
};

/* The sum of the stretches between two sites. The callers of the earlier call are not always known,
 * so they are not part of the key. */
struct sum {
    double before; /* the id of the earlier site, or of its caller that has the most time */
    double before_s;
    double after;
    struct excess excess;
};

struct study {
    struct lookup lookup;
    const struct excesses *excesses;
    struct opal_map sums;
};

static struct sum *sum_of(struct study *study, const struct excess_stretch *stretch)
{
    const struct profile_site *after = lookup_site(&study->lookup, stretch->after);
    const char *way = or_empty(after != nullptr ? after->called_from : nullptr);
    return MAP_AT(struct sum, study->sums,
                  (uintptr_t)lookup_whole_site(&study->lookup, stretch->before),
                  opal_hash_mix(opal_hash_bytes(way, strlen(way)),
                                (uintptr_t)lookup_whole_site(&study->lookup, stretch->after)));
}

static char *find_region(struct study *study, const struct sum *sum)
{
    struct opal_map extras = {};
    const struct profile_region *found = nullptr;
    MAP_EACH (const struct excess_stretch, stretch, study->excesses->stretches) {
        for (const struct profile_region *region = lookup_region(&study->lookup, stretch->region);
             region != nullptr && sum_of(study, stretch) == sum;
             region = lookup_parent(&study->lookup, region)) {
            *MAP_AT(double, extras, 0, (uintptr_t)region) += extra_of(stretch->excess);
        }
    }
    LIST_EACH (region, study->lookup.profile->regions) {
        const double *extra_s = opal_map_find(&extras, 0, (uintptr_t)region);
        if (extra_s != nullptr && *extra_s > extra_of(sum->excess) / 2 &&
            (found == nullptr || region->line.depth > found->line.depth)) {
            found = region;
        }
    }
    opal_map_free(&extras);
    return found != nullptr ? lookup_region_path(&study->lookup, found) : nullptr;
}

static int ends_in_common(const struct study *study, const struct sum *a, const struct sum *b)
{
    const struct lookup *lookup = &study->lookup;
    return (lookup_whole_site(lookup, a->before) == lookup_whole_site(lookup, b->before)) +
           (lookup_whole_site(lookup, a->after) == lookup_whole_site(lookup, b->after));
}

/* One rank may send first where another receives first, and the same work then lies between
 * different calls. So a stretch that only the other ranks have is subtracted from the slow rank's
 * most similar stretch, judged by shared ends and by length. */
static void offset(const struct study *study, struct sum *theirs, struct sum *const *sums,
                   size_t count)
{
    struct sum *likest = nullptr;
    double best = -INFINITY;
    for (size_t i = 0; i < count && i < MOST_SPANS; i++) {
        const struct excess own = sums[i]->excess;
        const int ends = ends_in_common(study, theirs, sums[i]);
        const double sizes = -extra_of(theirs->excess) / extra_of(own);
        const double likeness = ends + fmin(sizes, 1 / sizes);
        if (extra_of(own) > 0 && (ends > 0 || own.others_s < HARDLY * own.own_s) &&
            likeness > best) {
            likest = sums[i];
            best = likeness;
        }
    }
    if (likest != nullptr) {
        likest->excess.others_s -= extra_of(theirs->excess);
    }
}

static int most_extra_first(const void *left, const void *right)
{
    return order_of(extra_of((*(struct sum *const *)right)->excess),
                    extra_of((*(struct sum *const *)left)->excess));
}

span_list spans_of(const struct profile *profile, const struct excesses *excesses)
{
    struct study study = {.lookup = lookup_open(profile), .excesses = excesses};
    MAP_EACH (const struct excess_stretch, stretch, excesses->stretches) {
        struct sum *sum = sum_of(&study, stretch);
        if (stretch->excess.own_s >= sum->before_s) {
            sum->before = stretch->before;
            sum->before_s = stretch->excess.own_s;
        }
        sum->after = stretch->after;
        excess_add(&sum->excess, stretch->excess);
    }
    size_t count = 0;
    struct sum **sums = memory_checked(opal_map_sorted(&study.sums, most_extra_first, &count));
    for (size_t i = count; i-- > count - OPAL_MIN(count, (size_t)MOST_SPANS);) {
        if (sums[i]->excess.own_s < HARDLY * sums[i]->excess.others_s) {
            offset(&study, sums[i], sums, count);
        }
    }
    qsort(sums, count, sizeof *sums, most_extra_first);
    span_list spans = {};
    for (size_t i = 0; i < count && i < MOST_SPANS && extra_of(sums[i]->excess) > 0; i++) {
        *LIST_ADD(spans) =
            (struct span){.before = lookup_site_text(&study.lookup, sums[i]->before, "the start"),
                          .after = lookup_site_text(&study.lookup, sums[i]->after, "the end"),
                          .region = find_region(&study, sums[i]),
                          .excess = sums[i]->excess};
    }
    free(sums);
    opal_map_free(&study.sums);
    lookup_close(&study.lookup);
    return spans;
}

void spans_free(span_list *spans)
{
    LIST_EACH (span, *spans) {
        free(span->before);
        free(span->after);
        free(span->region);
    }
    free(spans->items);
}
