#include "tools/analysis/site_matching.h"

#include <stdlib.h>

#include "opal/base/arithmetic.h"
#include "tools/base/index.h"

enum {
    MOST_ALIGNED = 512 /* at a time, since the cost of an alignment grows with the square */
};

typedef LIST_OF(struct site_sighting *) sighting_group;

struct pass {
    site_sighting_list *lists[2];
    bool is_in_one_function;
    bool trusts_lines;
};

static bool is_same_text(const char *a, const char *b)
{
    return strcmp(or_empty(a), or_empty(b)) == 0;
}

/* 0 if they cannot be the same site. */
static double likeness(const struct pass *pass, const struct site_sighting *a,
                       const struct site_sighting *b)
{
    const struct profile_figures *of_a = &a->site->figures;
    const struct profile_figures *of_b = &b->site->figures;
    const bool has_same_count = of_a->count * b->ranks == of_b->count * a->ranks;
    const bool has_same_bytes = of_a->bytes * b->ranks == of_b->bytes * a->ranks;
    const bool has_same_place = is_same_text(a->site->place.location, b->site->place.location) &&
                                is_same_text(a->site->callers, b->site->callers);
    const double times = (of_a->time_s / a->ranks) / (of_b->time_s / b->ranks);
    if (!pass->is_in_one_function && !(has_same_count && has_same_bytes)) {
        return 0;
    }
    return 1 + 1.5 * has_same_count + has_same_bytes +
           (pass->trusts_lines ? 8 : 1) * has_same_place + fmax(fmin(times, 1 / times), 0) / 2;
}

/* The pairs, in order on both sides, whose likeness adds up to the most. */
static void align(const struct pass *pass, struct site_sighting *const *old, size_t rows,
                  struct site_sighting *const *new, size_t columns)
{
    const size_t width = columns + 1;
    double *best = memory_allocate((rows + 1) * width, sizeof *best);
    for (size_t row = rows; row-- > 0;) {
        for (size_t column = columns; column-- > 0;) {
            double *here = &best[row * width + column];
            *here = fmax(fmax(here[1], here[width]),
                         here[width + 1] + likeness(pass, old[row], new[column]));
        }
    }
    for (size_t row = 0, column = 0; row < rows && column < columns;) {
        const double *here = &best[row * width + column];
        if (*here == here[1]) {
            column++;
        } else if (*here == here[width]) {
            row++;
        } else {
            old[row]->match = (size_t)(new[column] - pass->lists[1]->items);
            new[column++]->match = (size_t)(old[row++] - pass->lists[0]->items);
        }
    }
    free(best);
}

/* Its line; without one, the address in its location, "module+0x1234". */
static double position_of(const struct profile_site *site)
{
    const char *plus = strrchr(or_empty(site->place.location), '+');
    return isnan(site->place.line) && plus != nullptr ? (double)strtoull(plus + 1, nullptr, 16)
                                                      : or_zero(site->place.line);
}

static int in_order_of_source(const void *left, const void *right)
{
    const struct profile_site *a = (*(struct site_sighting *const *)left)->site;
    const struct profile_site *b = (*(struct site_sighting *const *)right)->site;
    const int order = order_of(position_of(a), position_of(b));
    return order != 0 ? order : strcmp(or_empty(a->callers), or_empty(b->callers));
}

/* The file is known by its name alone, since another build may be in another folder. */
static char *group_key(const struct pass *pass, const struct profile_site *site)
{
    const char *location = or_empty(site->place.location);
    if (!pass->is_in_one_function) {
        return memory_copy_text(or_empty(site->name));
    }
    return memory_format("%s\n%s\n%.*s", or_empty(site->name), or_empty(site->place.function),
                         isnan(site->place.line) ? 0 : (int)strcspn(location, ":"), location);
}

static void run_pass(const struct pass *pass)
{
    struct both {
        sighting_group sides[2];
    };
    LIST_OF(struct both) groups = {};
    struct index keys = {};
    for (int side = 0; side < 2; side++) {
        LIST_EACH (sighting, *pass->lists[side]) {
            if (sighting->match == SITE_UNMATCHED) {
                char *key = group_key(pass, sighting->site);
                const size_t id = index_add(&keys, key);
                struct both *group = id < groups.count ? &groups.items[id] : LIST_ADD(groups);
                *LIST_ADD(group->sides[side]) = sighting;
                free(key);
            }
        }
    }
    LIST_EACH (group, groups) {
        sighting_group *old = &group->sides[0];
        sighting_group *new = &group->sides[1];
        LIST_SORT(*old, in_order_of_source);
        LIST_SORT(*new, in_order_of_source);
        for (size_t first = 0; first < old->count && first < new->count; first += MOST_ALIGNED) {
            align(pass, old->items + first, OPAL_MIN(old->count - first, (size_t)MOST_ALIGNED),
                  new->items + first, OPAL_MIN(new->count - first, (size_t)MOST_ALIGNED));
        }
        free(old->items);
        free(new->items);
    }
    free(groups.items);
    index_free(&keys);
}

void site_matching_run(site_sighting_list *old, site_sighting_list *new, bool trusts_lines)
{
    struct pass pass = {
        .lists = {old, new}, .is_in_one_function = true, .trusts_lines = trusts_lines};
    for (int side = 0; side < 2; side++) {
        LIST_EACH (sighting, *pass.lists[side]) {
            sighting->match = SITE_UNMATCHED;
        }
    }
    run_pass(&pass);
    pass.is_in_one_function = false;
    run_pass(&pass);
}
