#include "mpi/profile/part_sites.h"

#include "mpi/profile/frames.h"
#include "mpi/profile/process.h"
#include "mpi/profile/thread.h"
#include "mpi/profile/timer.h"
#include "mpi/profile/waits.h"

/* Null unless the run has been analysed. */
static const struct cause_site *analysed(const struct profile_path *path)
{
    const struct profile_waits *waits = profile_waits;
    return waits != nullptr && path->id < waits->rank.site_count ? &waits->rank.sites[path->id]
                                                                 : nullptr;
}

static void add_site(struct part_figures *sum, const struct profile_site *site)
{
    const struct cause_site *found = analysed(&site->own);
    sum->count += OPAL_LOAD(site->count);
    sum->time_ns += OPAL_LOAD(site->time_ns);
    for (int i = 0; i < PROFILE_SIZE_CLASSES; i++) {
        sum->bytes += OPAL_LOAD(site->sizes[i].bytes);
    }
    if (found != nullptr) {
        sum->wait_ns += found->wait_ns;
        sum->undecided_ns += found->undecided_ns;
    } else if (OPAL_LOAD(site->may_wait)) {
        sum->undecided_ns += OPAL_LOAD(site->time_ns);
    }
}

static void put_figures(struct opal_writer *out, const char *name,
                        const struct part_figures *figures)
{
    opal_put_open(out, nullptr, "{");
    opal_put_text(out, "name", name);
    opal_put_count(out, "count", figures->count);
    opal_put_count(out, "bytes", figures->bytes);
    opal_put_seconds(out, "time_s", figures->time_ns);
    opal_put_seconds(out, "wait_s", figures->wait_ns);
    opal_put_seconds(out, "undecided_s", figures->undecided_ns);
}

/* The call name that follows `after` in strcmp order, or null. Stores the sum of its sites. */
static const char *next_call(const char *after, struct part_figures *sum)
{
    const char *name = nullptr;
    EACH_THREAD (thread) {
        EACH_SITE (site, thread->sites) {
            const int order = name == nullptr ? -1 : strcmp(site->name, name);
            if (order < 0 && OPAL_LOAD(site->count) > 0 && strcmp(site->name, after) > 0) {
                name = site->name;
                *sum = (struct part_figures){};
                add_site(sum, site);
            } else if (order == 0) {
                add_site(sum, site);
            }
        }
    }
    return name;
}

struct part_figures part_put_calls(struct opal_writer *out)
{
    struct part_figures all = {};
    struct part_figures call = {.count = profile_timer_calls()};
    opal_put_open(out, "calls", "[");
    if (call.count > 0) {
        put_figures(out, "MPI_Wtime", &call);
        opal_put(out, "}");
    }
    for (const char *name = ""; (name = next_call(name, &call)) != nullptr;) {
        put_figures(out, name, &call);
        opal_put(out, "}");
        all.time_ns += call.time_ns;
        all.wait_ns += call.wait_ns;
        all.undecided_ns += call.undecided_ns;
    }
    opal_put(out, "]");
    return all;
}

static void put_share_items(struct opal_writer *out, const struct cause_list *list, uint32_t site)
{
    const struct cause_share *shares = list->items;
    size_t index = 0;
    CAUSE_SEARCH(index, 0, list->count, shares[index].site >= site);
    for (; index < list->count && shares[index].site == site; index++) {
        opal_put_count(out, nullptr, shares[index].rank);
        opal_put_seconds(out, nullptr, shares[index].wait_ns);
    }
}

void part_put_shares(struct opal_writer *out, const char *key, const struct cause_list *list,
                     uint32_t site)
{
    opal_put_open(out, key, "[");
    put_share_items(out, list, site);
    opal_put(out, "]");
}

static void put_sizes(struct opal_writer *out, const struct profile_site *site)
{
    int classes = PROFILE_SIZE_CLASSES;
    while (classes > 0 && OPAL_LOAD(site->sizes[classes - 1].count) == 0) {
        classes--;
    }
    opal_put_open(out, "sizes", "[");
    for (int i = 0; i < classes; i++) {
        opal_put_count(out, nullptr, OPAL_LOAD(site->sizes[i].count));
    }
    opal_put(out, "]");
    opal_put_open(out, "size_bytes", "[");
    for (int i = 0; i < classes; i++) {
        opal_put_count(out, nullptr, OPAL_LOAD(site->sizes[i].bytes));
    }
    opal_put(out, "]");
}

/* A large job keeps only the costly callers. */
static bool is_too_cheap(const struct cause_site *caller)
{
    const int64_t details = profile_most_details(profile.place.size);
    return details < profile_most_details(1) &&
           caller->time_ns < profile_waits->rank.findings.length_ns / details;
}

static bool is_left_out(const struct profile_path *path)
{
    return analysed(path) != nullptr && is_too_cheap(analysed(path));
}

/* Writes the path's id and the ranks that caused its waiting, and closes the object. The causes of
 * paths that are left out of the file are listed under their site. */
static void put_id_and_causes(struct opal_writer *out, const struct profile_path *path)
{
    opal_put_count(out, "id", path->id);
    if (analysed(path) != nullptr && analysed(path)->wait_ns > 0) {
        opal_put_open(out, "waited", "[");
        put_share_items(out, &profile_waits->by_cause.any, path->id);
        EACH_PATH (other, path->site) {
            if (path == &path->site->own && is_left_out(other)) {
                put_share_items(out, &profile_waits->by_cause.any, other->id);
            }
        }
        opal_put(out, "]");
    }
    opal_put(out, "}");
}

static void put_site(struct opal_writer *out, const struct profile_site *site, uint32_t thread)
{
    struct part_figures figures = {};
    add_site(&figures, site);
    put_figures(out, site->name, &figures);
    opal_put_seconds(out, "max_s", OPAL_LOAD(site->max_ns));
    frames_put(out, "frames", site->frames, site->depth);
    put_sizes(out, site);
    if (thread > 0) {
        opal_put_count(out, "thread", thread);
    }
    put_id_and_causes(out, &site->own);
}

/* A path's count is exact if the callers of all its site's calls were looked up. */
static void put_paths(struct opal_writer *out, const struct profile_site *site)
{
    int64_t seen = 0;
    EACH_PATH (path, site) {
        seen += OPAL_LOAD(path->count);
    }
    EACH_PATH (path, site) {
        const struct cause_site *found = analysed(path);
        if (is_left_out(path)) {
            continue;
        }
        opal_put_open(out, nullptr, "{");
        opal_put_count(out, "site", site->own.id);
        if (seen == OPAL_LOAD(site->count)) {
            opal_put_count(out, "count", OPAL_LOAD(path->count));
        }
        if (found != nullptr) {
            opal_put_seconds(out, "time_s", found->time_ns);
            opal_put_seconds(out, "wait_s", found->wait_ns);
        }
        opal_put_open(out, "addresses", "[");
        for (int i = 0; i < path->depth; i++) {
            frames_put_short(out, path->callers[i]);
        }
        opal_put(out, "]");
        put_id_and_causes(out, path);
    }
}

/* Besides sites with counted calls, an unfinished rank writes those of its current and last calls:
 * it may hang in its first call from a site, or have made the call while paused. */
static bool is_worth_telling(const struct profile_thread *thread, const struct profile_site *site)
{
    const struct profile_path *inside = OPAL_LOAD(thread->inside);
    const struct profile_path *last = OPAL_LOAD(thread->last);
    return OPAL_LOAD(site->count) > 0 ||
           (profile_is_running() && ((inside != nullptr && inside->site == site) ||
                                     (last != nullptr && last->site == site)));
}

int64_t part_site_id(uint32_t id)
{
    const struct profile_waits *waits = profile_waits;
    const struct cause_site *site = id < waits->rank.site_count ? &waits->rank.sites[id] : nullptr;
    return site != nullptr && site->whole != nullptr && is_too_cheap(site)
               ? site->whole - waits->rank.sites
               : cause_id_or_minus_one(id);
}

void part_put_sites(struct opal_writer *out)
{
    opal_put_open(out, "sites", "[");
    EACH_THREAD (thread) {
        EACH_SITE (site, thread->sites) {
            if (is_worth_telling(thread, site)) {
                put_site(out, site, thread->index);
            }
        }
    }
    opal_put(out, "]");
    opal_put_open(out, "callers", "[");
    EACH_THREAD (thread) {
        EACH_SITE (site, thread->sites) {
            if (is_worth_telling(thread, site)) {
                put_paths(out, site);
            }
        }
    }
    opal_put(out, "]");
}
