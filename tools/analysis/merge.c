#include "tools/analysis/merge.h"

#include <stdlib.h>

#include "mpi/job/limits.h"
#include "opal/base/arithmetic.h"
#include "tools/analysis/pairs.h"
#include "tools/analysis/regions.h"
#include "tools/analysis/shares.h"
#include "tools/result/result.h"

enum {
    MOST_BLAMES = 200,
};

struct blame {
    size_t site;
    double rank;
    double wait_s;
};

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

/* A rank that reached MPI_Finalize alone has had its frames resolved already. */
static void name_site(struct merge *merge, const struct profile_site *source,
                      struct profile_site *site)
{
    record_clear(&profile_site_record, site);
    site->name = memory_copy_text(source->name);
    record_copy(&profile_place_record, &site->place,
                source->frames.count > 0 ? places_find(&merge->places, source->frames.items)
                                         : &source->place);
    for (size_t i = 0; source->frames.count > 1 && i < source->frames.count; i++) {
        *LIST_ADD(site->stack) =
            profile_place_text(places_find(&merge->places, &source->frames.items[i]));
    }
    LIST_EACH (frame, source->stack) {
        *LIST_ADD(site->stack) = memory_copy_text(*frame);
    }
}

/* Sites are one if they read the same: a compiler may make several calls of one line. */
static size_t find_site(struct merge *merge, const struct profile_site *source)
{
    struct profile_site site;
    name_site(merge, source, &site);
    char *key = memory_format("%s\n%s\n%s\n%s", or_empty(site.name), or_empty(site.place.location),
                              or_empty(site.place.function), or_empty(site.place.file));
    for (size_t i = 0; i < site.stack.count && i < PROFILE_MAX_DEPTH; i++) {
        profile_append_caller(&key, site.stack.items[i]);
    }
    const size_t id = index_add(&merge->sites, key);
    free(key);
    if (id == merge->whole->sites.count) {
        *LIST_ADD(merge->whole->sites) = site;
    } else {
        record_free(&profile_site_record, &site);
    }
    return id;
}

static void add_blame(struct merge *merge, size_t site, double rank, double wait_s)
{
    struct blame *blame = opal_map_find(&merge->blames, site, (uint64_t)rank);
    if (blame == NULL) {
        blame =
            memory_checked(opal_map_add(&merge->blames, site, (uint64_t)rank, sizeof *blame, NULL));
    }
    *blame = (struct blame){.site = site, .rank = floor(rank), .wait_s = blame->wait_s + wait_s};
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

/* Returns its id. */
static size_t add_site(struct merge *merge, const struct profile_site *site, struct pairs *waited)
{
    const size_t id = find_site(merge, site);
    record_add(&profile_site_record, &merge->whole->sites.items[id], site);
    /* A call's sums come from the part's own list, which also has the calls without a site. */
    const struct profile_call details = {
        .figures = {.max_s = site->figures.max_s, .sizes = site->figures.sizes}};
    record_add(&profile_call_record, find_call(merge, site->name), &details);
    for (size_t i = 0; i + 1 < site->waited.count; i += 2) {
        const double rank = site->waited.items[i];
        const double wait_s = site->waited.items[i + 1];
        if (rank >= 0 && rank <= RESULT_MAX_RANKS && wait_s > 0) {
            add_blame(merge, id, rank, wait_s);
            pairs_add(waited, rank, wait_s, 0);
        }
    }
    return id;
}

/* Several of a rank's sites may read the same, and are added up before the least and the most are.
 */
static void add_sites(struct merge *merge, const struct profile *part, struct pairs *waited)
{
    struct opal_map times_by_site = {0};
    LIST_EACH (site, part->sites) {
        const size_t id = add_site(merge, site, waited);
        double *time_s = opal_map_find(&times_by_site, 0, id);
        time_s = time_s != NULL
                     ? time_s
                     : memory_checked(opal_map_add(&times_by_site, 0, id, sizeof *time_s, NULL));
        *time_s += fmax(site->figures.time_s, 0);
    }
    for (const struct opal_map_slot *slot = times_by_site.slots;
         times_by_site.count > 0 && slot < times_by_site.slots + times_by_site.capacity; slot++) {
        if (slot->value != NULL) {
            widen_spread(&merge->whole->sites.items[slot->second].figures, part->ranks.items->rank,
                         *(const double *)slot->value);
        }
    }
    opal_map_free(&times_by_site);
}

static void add_threads(struct profile_rank *rank, const struct profile *part)
{
    const size_t threads = (size_t)fmin(thread_count_of(rank), PROFILE_MAX_THREADS);
    if (threads == 1 ||
        rank->thread_mpi_s.count + rank->thread_wait_s.count + rank->thread_undecided_s.count > 0) {
        return;
    }
    for (size_t i = 0; i < threads; i++) {
        *LIST_ADD(rank->thread_mpi_s) = *LIST_ADD(rank->thread_wait_s) =
            *LIST_ADD(rank->thread_undecided_s) = 0;
    }
    LIST_EACH (site, part->sites) {
        const size_t thread = (size_t)fmin(fmax(site->thread, 0), (double)threads - 1);
        rank->thread_mpi_s.items[thread] += fmax(site->figures.time_s, 0);
        rank->thread_wait_s.items[thread] += fmax(site->figures.wait_s, 0);
        rank->thread_undecided_s.items[thread] += fmax(site->figures.undecided_s, 0);
    }
}

/* Moves the frames into the list of places. */
static void resolve_frames(struct merge *merge, profile_frame_list *frames,
                           profile_place_list *places)
{
    LIST_EACH (frame, *frames) {
        record_copy(&profile_place_record, LIST_ADD(*places), places_find(&merge->places, frame));
        free(frame->module);
    }
    free(frames->items);
    *frames = (profile_frame_list){0};
}

static void add_rank(struct merge *merge, const struct profile *part, struct pairs *waited)
{
    const struct profile_rank *source = part->ranks.items;
    const double size = fmin(fmax(merge->whole->size, 1), RESULT_MAX_RANKS);
    const size_t most = (size_t)profile_most_peers((int64_t)size);
    struct profile_rank *rank = LIST_ADD(merge->whole->ranks);
    record_copy(&profile_rank_record, rank, source);
    resolve_frames(merge, &rank->in_call_frames, &rank->in_call_places);
    resolve_frames(merge, &rank->frames, &rank->backtrace);

    struct pairs sent = {0};
    for (size_t i = 0; i + 2 < source->sent.count; i += 3) {
        const double *triple = &source->sent.items[i];
        pairs_add(&sent, triple[0], triple[1], triple[2]);
    }
    free(rank->sent.items);
    rank->sent = (number_list){0};
    const double left_out =
        pairs_store(&sent, most, &rank->sent_to, &rank->sent_bytes, &rank->sent_count);
    if (left_out > 0) {
        rank->sent_elsewhere_bytes = or_zero(rank->sent_elsewhere_bytes) + left_out;
    }
    /* Where chains are followed, the sites name the causes, and the rank lists its direct partners.
     */
    if (profile_covers_all_waiting(part)) {
        opal_map_free(&waited->by_rank);
        rank->outside_s = shares_of_rank(rank).parts_s[SHARE_OUTSIDE];
    }
    for (size_t i = 0; i + 1 < source->awaited.count; i += 2) {
        pairs_add(waited, source->awaited.items[i], source->awaited.items[i + 1], 0);
    }
    free(rank->awaited.items);
    rank->awaited = (number_list){0};
    pairs_store(waited, most, &rank->waited_for, &rank->waited_s, NULL);
    add_threads(rank, part);
    phases_add(&merge->phases, rank);
}

static void add_part(struct merge *merge, const struct profile *part)
{
    struct profile *whole = merge->whole;
    struct pairs waited = {0};
    if (part->waits_analysed == FLAG_YES) {
        whole->waits_analysed = FLAG_YES;
    }
    LIST_EACH (call, part->calls) {
        /* Its sizes are added with its sites. */
        struct profile_call sums = *call;
        sums.figures.sizes = (number_list){0};
        struct profile_call *merged = find_call(merge, call->name);
        record_add(&profile_call_record, merged, &sums);
        widen_spread(&merged->figures, part->ranks.items->rank, call->figures.time_s);
    }
    add_sites(merge, part, &waited);
    add_rank(merge, part, &waited);
    regions_add(&merge->regions, part);
    whole->mismatched_region_ends =
        or_zero(whole->mismatched_region_ends) + or_zero(part->mismatched_region_ends);
}

void merge_add(struct merge *merge, struct profile *part)
{
    struct profile *whole = merge->whole;
    if (whole->ranks.count + merge->unfinished.count == 0) {
        whole->job = memory_copy_text(part->job);
        whole->size = part->size;
        whole->waits_analysed = FLAG_NO;
        whole->waits_cover = memory_copy_text(part->waits_cover);
    }
    if (part->snapshots.count > 0) {
        *LIST_ADD(merge->unfinished) = *part;
        record_clear(&profile_record, part);
    } else {
        add_part(merge, part);
    }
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
    int order = order_of(b->figures.time_s, a->figures.time_s);
    order = order != 0 ? order : strcmp(or_empty(a->name), or_empty(b->name));
    return order != 0 ? order : strcmp(or_empty(a->place.location), or_empty(b->place.location));
}

static int longest_blame_first(const void *left, const void *right)
{
    const struct blame *a = *(struct blame *const *)left;
    const struct blame *b = *(struct blame *const *)right;
    return a->wait_s != b->wait_s ? order_of(b->wait_s, a->wait_s) : order_of(a->rank, b->rank);
}

static int lowest_rank_first(const void *left, const void *right)
{
    return order_of(((const struct profile_rank *)left)->rank,
                    ((const struct profile_rank *)right)->rank);
}

static void keep_blame(struct profile *whole, const struct blame *blame)
{
    const struct profile_site *site = &whole->sites.items[blame->site];
    *LIST_ADD(whole->blame) =
        (struct profile_blame){.rank = blame->rank,
                               .wait_s = blame->wait_s,
                               .name = memory_copy_text(site->name),
                               .location = memory_copy_text(site->place.location),
                               .function = memory_copy_text(site->place.function)};
}

static void store_blames(struct merge *merge)
{
    size_t count = 0;
    struct opal_map caused_by_rank = {0};
    struct blame **sorted =
        memory_checked(opal_map_sorted(&merge->blames, longest_blame_first, &count));
    for (size_t i = 0; i < count; i++) {
        const uint64_t rank = (uint64_t)sorted[i]->rank;
        double *caused_s = opal_map_find(&caused_by_rank, 0, rank);
        if (i < MOST_BLAMES || caused_s == NULL) {
            keep_blame(merge->whole, sorted[i]);
        }
        if (caused_s == NULL) {
            caused_s =
                memory_checked(opal_map_add(&caused_by_rank, 0, rank, sizeof *caused_s, NULL));
        }
        *caused_s += sorted[i]->wait_s;
    }
    LIST_EACH (rank, merge->whole->ranks) {
        const double *caused_s = opal_map_find(&caused_by_rank, 0, (uint64_t)rank->rank);
        /* Otherwise each rank knows its own, while the sites list only their largest causes. */
        if (!profile_covers_all_waiting(merge->whole)) {
            rank->caused_wait_s = caused_s != NULL ? *caused_s : 0;
        }
    }
    free(sorted);
    opal_map_free(&caused_by_rank);
    opal_map_free(&merge->blames);
}

static bool all_finalized(const struct profile *whole)
{
    bool finalized = (double)whole->ranks.count == whole->size;
    LIST_EACH (rank, whole->ranks) {
        finalized = finalized && strcmp(or_empty(rank->ended), "MPI_Finalize") == 0;
    }
    return finalized;
}

bool merge_finish(struct merge *merge)
{
    struct profile *whole = merge->whole;
    const bool is_sound = merge->unfinished.count == 0 || unfinished_analyse(&merge->unfinished);
    LIST_EACH (part, merge->unfinished) {
        add_part(merge, part);
    }
    record_free_list(&profile_record, &merge->unfinished.any);
    phases_store(&merge->phases, whole);
    store_blames(merge);
    regions_store(&merge->regions, whole);
    LIST_SORT(whole->calls, longest_call_first);
    LIST_SORT(whole->sites, longest_site_first);
    LIST_SORT(whole->ranks, lowest_rank_first);
    whole->part = flag_of(whole->ranks.count == 1 && whole->size > 1);
    whole->complete = flag_of(all_finalized(whole));
    profile_derive(whole);
    index_free(&merge->calls);
    index_free(&merge->sites);
    places_free(&merge->places);
    return is_sound;
}
