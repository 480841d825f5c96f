#include "tools/result/derive.h"

#include <stdlib.h>

#include "mpi/job/limits.h"
#include "opal/base/arithmetic.h"
#include "tools/base/index.h"
#include "tools/base/map.h"

/* The mean of the fullest class of the histogram; in older files, its lower end. */
static void find_usual_size(struct profile_figures *figures)
{
    double most = 0;
    for (size_t i = 0; i < PROFILE_SIZE_CLASSES && i < figures->sizes.count; i++) {
        if (figures->sizes.items[i] > most) {
            most = figures->sizes.items[i];
            figures->usual_bytes = i < figures->size_bytes.count
                                       ? round(figures->size_bytes.items[i] / most)
                                       : floor(ldexp(1, (int)i - 1));
        }
    }
}

static void replace(char **text, char *by)
{
    free(*text);
    *text = by;
}

/* An address says nothing that the function's name does not. */
static char *copy_without_address(const char *frame)
{
    const char *at = strstr(frame, "+0x") != nullptr ? strstr(frame, " at ") : nullptr;
    return memory_format("%.*s", (int)(at != nullptr ? (size_t)(at - frame) : strlen(frame)),
                         frame);
}

static void describe_own_stack(struct profile_site *site)
{
    replace(&site->callers, nullptr);
    for (size_t i = 1; i < site->stack.count && i < PROFILE_MAX_DEPTH; i++) {
        profile_append_caller(&site->callers, site->stack.items[i]);
    }
    replace(&site->called_from, site->stack.count > 1 && !isnan(site->id)
                                    ? copy_without_address(site->stack.items[1])
                                    : nullptr);
}

static size_t frames_in_common(const struct profile_site *a, const struct profile_site *b)
{
    size_t count = 0;
    while (count < a->stack.count && count < b->stack.count &&
           strcmp(a->stack.items[count], b->stack.items[count]) == 0) {
        count++;
    }
    return count;
}

static int by_site_and_stack(const void *left, const void *right)
{
    const struct profile_site *a = *(struct profile_site *const *)left;
    const struct profile_site *b = *(struct profile_site *const *)right;
    const size_t common = frames_in_common(a, b);
    if (or_zero(a->site) != or_zero(b->site)) {
        return order_of(or_zero(a->site), or_zero(b->site));
    }
    return common < a->stack.count && common < b->stack.count
               ? strcmp(a->stack.items[common], b->stack.items[common])
               : order_of((double)a->stack.count, (double)b->stack.count);
}

static bool has_line(const char *frame)
{
    return strstr(frame, "+0x") == nullptr;
}

static bool has_name(const char *frame)
{
    return has_line(frame) || strstr(frame, " at ") != nullptr;
}

/* The number of frames if there is none. */
static size_t first_frame(const text_list *stack, size_t from, bool (*is_wanted)(const char *))
{
    while (from < stack->count && !is_wanted(stack->items[from])) {
        from++;
    }
    return OPAL_MIN(from, stack->count);
}

/* A site without a name is known by the library's function that the user called, and from where. */
static char *tell_apart(const text_list *stack, size_t parting, bool is_alone)
{
    const bool is_nameless = stack->count > 0 && !has_name(stack->items[0]);
    const size_t named = first_frame(stack, is_nameless ? 1 : OPAL_MAX(parting, 1), has_name);
    if (named == stack->count || (is_alone && !is_nameless)) {
        return nullptr;
    }
    char *text = copy_without_address(stack->items[named]);
    const size_t own = first_frame(stack, 0, has_line);
    if (own > named && own < stack->count) {
        profile_append_caller(&text, stack->items[own]);
    }
    return text;
}

/* Its first caller, the frame at which the ways to its site part, the one at which it parts from
 * the most alike, and the first that has a line. */
static void describe_caller(struct profile_site *caller, size_t parting, size_t own_parting,
                            bool is_alone)
{
    const size_t frames[] = {1, parting, own_parting, first_frame(&caller->stack, 0, has_line)};
    size_t last = 0;
    replace(&caller->callers, nullptr);
    for (size_t i = 0; i < OPAL_COUNT_OF(frames); i++) {
        if (frames[i] > last && frames[i] < caller->stack.count) {
            if (frames[i] > last + 1) {
                profile_append_caller(&caller->callers, "...");
            }
            profile_append_caller(&caller->callers, caller->stack.items[last = frames[i]]);
        }
    }
    replace(&caller->called_from, tell_apart(&caller->stack, parting, is_alone));
}

/* The two costliest, by the frames at which the ways part. */
static void summarise_callers(struct profile_site *site, struct profile_site *const *callers,
                              size_t count)
{
    struct share {
        const char *from;
        double time_s;
    } best[2] = {{}}, run = {};
    size_t different = 0;
    for (size_t i = 0; i < count; i++) {
        run.from = callers[i]->called_from;
        run.time_s += fmax(callers[i]->figures.time_s, 0);
        if (i + 1 < count &&
            strcmp(or_empty(run.from), or_empty(callers[i + 1]->called_from)) == 0) {
            continue;
        }
        different += run.from != nullptr;
        if (run.from != nullptr && (best[1].from == nullptr || run.time_s > best[1].time_s)) {
            const bool is_best = best[0].from == nullptr || run.time_s > best[0].time_s;
            best[1] = is_best ? best[0] : run;
            best[0] = is_best ? run : best[0];
        }
        run.time_s = 0;
    }
    if (different < 2 || best[0].from == nullptr || best[1].from == nullptr) {
        return;
    }
    replace(&site->callers,
            memory_format("%s, %s%s", best[0].from, best[1].from, different > 2 ? ", ..." : ""));
}

static void describe_callers_of(struct profile_site *site, struct profile_site *const *callers,
                                size_t count)
{
    const size_t parting = frames_in_common(callers[0], callers[count - 1]);
    for (size_t i = 0; i < count; i++) {
        const size_t before = i > 0 ? frames_in_common(callers[i - 1], callers[i]) : 0;
        const size_t after = i + 1 < count ? frames_in_common(callers[i], callers[i + 1]) : 0;
        describe_caller(callers[i], count > 1 ? parting : 2, OPAL_MAX(before, after), count == 1);
        if (site != nullptr && callers[i]->called_from == nullptr) {
            callers[i]->called_from = memory_copy_text(site->called_from);
        }
    }
    if (site != nullptr) {
        summarise_callers(site, callers, count);
    }
}

static struct profile_site *with_id(const struct opal_map *by_id, double id)
{
    struct profile_site *const *site = opal_map_find(by_id, 0, map_key(id));
    return site != nullptr && !isnan(id) ? *site : nullptr;
}

static void describe_callers(struct profile *profile, struct opal_map *by_id)
{
    LIST_OF(struct profile_site *) sorted = {};
    LIST_EACH (caller, profile->callers) {
        *LIST_ADD(sorted) = caller;
    }
    LIST_SORT(sorted, by_site_and_stack);
    for (size_t first = 0, end = 0; first < sorted.count; first = end) {
        for (end = first + 1;
             end < sorted.count && sorted.items[end]->site == sorted.items[first]->site;) {
            end++;
        }
        describe_callers_of(with_id(by_id, sorted.items[first]->site), sorted.items + first,
                            end - first);
    }
    free(sorted.items);
}

static char *site_key(const char *name, const char *location, const char *function)
{
    return memory_format("%s\n%s\n%s", or_empty(name), or_empty(location), or_empty(function));
}

/* In older files, sites that differ only in their callers have the same texts; the first stands for
 * them. */
static void find_blamed_sites(struct profile *profile, const struct opal_map *by_id)
{
    struct index keys = {};
    number_list indices = {};
    LIST_EACH (site, profile->sites) {
        char *key = site_key(site->name, site->place.location, site->place.function);
        if (index_add(&keys, key) == indices.count) {
            *LIST_ADD(indices) = (double)(site - profile->sites.items);
        }
        free(key);
    }
    LIST_EACH (blame, profile->blame) {
        char *key = site_key(blame->name, blame->location, blame->function);
        const size_t found = index_find(&keys, key);
        const struct profile_site *at = with_id(by_id, blame->at);
        blame->site = found < indices.count ? indices.items[found] : NAN;
        replace(&blame->called_from, memory_copy_text(at != nullptr ? at->called_from : nullptr));
        free(key);
    }
    free(indices.items);
    index_free(&keys);
}

void profile_derive(struct profile *profile)
{
    struct opal_map by_id = {};
    LIST_EACH (call, profile->calls) {
        find_usual_size(&call->figures);
    }
    LIST_EACH (site, profile->sites) {
        find_usual_size(&site->figures);
        describe_own_stack(site);
        *MAP_AT(struct profile_site *, by_id, 0, map_key(site->id)) = site;
    }
    describe_callers(profile, &by_id);
    LIST_EACH (caller, profile->callers) {
        *MAP_AT(struct profile_site *, by_id, 0, map_key(caller->id)) = caller;
    }
    if (profile->blame.count > 0) {
        find_blamed_sites(profile, &by_id);
    }
    opal_map_free(&by_id);
}
