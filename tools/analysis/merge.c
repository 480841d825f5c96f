#include "tools/analysis/merge.h"

#include <math.h>
#include <stdlib.h>

#include "opal/base/arithmetic.h"
#include "tools/report/summary.h"
#include "tools/result/read.h"

enum {
    MOST_BLAMES = 200
};

static const char *const summed_keys[] = {"time_s", "count", "bytes", "wait_s"};

/* A call, or a call at one site. */
struct total {
    json_object *row; /* its names; the figures are added at the end */
    double sums[OPAL_COUNT_OF(summed_keys)];
    double max_s;
    double sizes[PROFILE_SIZE_CLASSES];
    char key[];
};

struct blame {
    const struct total *site;
    double rank;
    double wait_s;
};

static struct total *find_total(struct opal_map *totals, const char *key, const json_object *source)
{
    uint64_t hash = 0;
    struct total *total = opal_map_find_name(totals, NULL, key, offsetof(struct total, key), &hash);
    if (total == NULL &&
        (total = opal_map_add(totals, 0, hash, offsetof(struct total, key), key)) != NULL) {
        total->row = json_object_new_object();
        opal_json_copy(total->row, source, (const char *[]){"name", NULL});
    }
    return total;
}

static void add_sums(struct total *total, const json_object *source)
{
    for (size_t i = 0; total != NULL && i < OPAL_COUNT_OF(summed_keys); i++) {
        total->sums[i] += opal_json_amount(source, summed_keys[i]);
    }
}

static void add_details(struct total *total, const json_object *site)
{
    const json_object *sizes = opal_json_get(site, "sizes");
    if (total == NULL) {
        return;
    }
    total->max_s = fmax(total->max_s, opal_json_amount(site, "max_s"));
    for (size_t i = 0; i < opal_json_length(sizes) && i < PROFILE_SIZE_CLASSES; i++) {
        total->sizes[i] += fmax(opal_json_as_number(opal_json_at(sizes, i)), 0);
    }
}

/* Sites are one if they read the same: a compiler may make several calls of one line. A rank that
 * reached MPI_Finalize alone has resolved its own. */
static struct total *find_site(struct profile_merge *merge, const json_object *site)
{
    const json_object *frames = opal_json_get(site, "frames");
    const json_object *place =
        frames != NULL ? profile_merge_place(merge, opal_json_at(frames, 0)) : site;
    json_object *stack = opal_json_length(frames) > 1
                             ? profile_merge_stack(merge, frames)
                             : json_object_get(opal_json_get(site, "stack"));
    char *key = NULL;
    struct total *total = NULL;
    if (asprintf(&key, "%s\n%s\n%s\n%s\n%s", opal_json_text(site, "name"),
                 opal_json_text(place, "location"), opal_json_text(place, "function"),
                 opal_json_text(place, "file"), json_object_to_json_string(stack)) >= 0) {
        total = find_total(&merge->sites, key, site);
        free(key);
    }
    if (total != NULL && opal_json_get(total->row, "location") == NULL) {
        opal_json_copy(total->row, place,
                       (const char *[]){"location", "function", "file", "line", NULL});
        if (stack != NULL) {
            json_object_object_add(total->row, "stack", json_object_get(stack));
        }
    }
    json_object_put(stack);
    return total;
}

static void add_site(struct profile_merge *merge, const json_object *site,
                     struct profile_pairs *waited)
{
    struct total *total = find_site(merge, site);
    add_sums(total, site);
    add_details(total, site);
    add_details(find_total(&merge->calls, opal_json_text(site, "name"), site), site);

    const json_object *waits = opal_json_get(site, "waited");
    for (size_t i = 0; total != NULL && i + 1 < opal_json_length(waits); i += 2) {
        const double rank = opal_json_as_number(opal_json_at(waits, i));
        const double wait_s = opal_json_as_number(opal_json_at(waits, i + 1));
        if (!(rank >= 0 && rank <= OPAL_RESULT_MAX_RANKS && wait_s > 0)) {
            continue;
        }
        struct blame *blame = opal_map_find(&merge->blames, (uintptr_t)total, (uint64_t)rank);
        if (blame != NULL || (blame = opal_map_add(&merge->blames, (uintptr_t)total, (uint64_t)rank,
                                                   sizeof *blame, NULL)) != NULL) {
            *blame = (struct blame){total, floor(rank), blame->wait_s + wait_s};
        }
        profile_pairs_add(waited, rank, wait_s, 0);
    }
}

static void add_traffic(json_object *row, const json_object *source, double job_size)
{
    static const char *const keys[] = {"sent_to", "sent_bytes", "sent_count", NULL};
    const json_object *sent = opal_json_get(source, "sent");
    struct profile_pairs pairs = {0};
    for (size_t i = 0; i + 2 < opal_json_length(sent); i += 3) {
        profile_pairs_add(&pairs, opal_json_as_number(opal_json_at(sent, i)),
                          opal_json_as_number(opal_json_at(sent, i + 1)),
                          opal_json_as_number(opal_json_at(sent, i + 2)));
    }
    opal_json_copy(row, source, keys);
    const double left_out = profile_pairs_store(&pairs, job_size, row, keys);
    if (left_out > 0) {
        opal_json_set_number(row, "sent_elsewhere_bytes", left_out);
    }
}

static void add_rank(struct profile_merge *merge, const json_object *source,
                     struct profile_pairs *waited)
{
    static const char *const keys[] = {
        "rank",          "host",   "wall_s",        "user_s",     "system_s",
        "mpi_s",         "wait_s", "caused_wait_s", "exchange_s", "unanalysed_calls",
        "clock_error_s", "ended",  "in_call",       "in_call_s",  NULL};
    const double job_size = opal_json_amount(merge->job, "size");
    json_object *row = opal_json_add_row(merge->ranks);
    opal_json_copy(row, source, keys);
    if (opal_json_get(source, "in_call_frames") != NULL) {
        json_object *stack = profile_merge_stack(merge, opal_json_get(source, "in_call_frames"));
        json_object_object_add(row, "in_call_site", json_object_get(opal_json_at(stack, 0)));
        json_object_put(stack);
    }
    if (opal_json_get(source, "frames") != NULL) {
        json_object_object_add(row, "backtrace",
                               profile_merge_stack(merge, opal_json_get(source, "frames")));
    }
    add_traffic(row, source, job_size);
    profile_pairs_store(waited, job_size, row, (const char *[]){"waited_for", "waited_s", NULL});
}

static int64_t whole(double number)
{
    return (int64_t)fmin(fmax(round(number), 0), 0x1p62);
}

static void add_regions(struct profile_merge *merge, const json_object *rows, int rank)
{
    struct opal_region_summary own = {0};
    for (size_t i = 0; i < opal_json_length(rows); i++) {
        const json_object *row = opal_json_at(rows, i);
        const struct opal_region_figures figures = {
            .count = whole(opal_json_amount(row, "count")),
            .total_ns = whole(opal_json_amount(row, "total_s") * 1e9),
            .min_ns = whole(opal_json_amount(row, "min_s") * 1e9),
            .max_ns = whole(opal_json_amount(row, "max_s") * 1e9),
            .user_ns = whole(opal_json_amount(row, "user_s") * 1e9),
            .system_ns = whole(opal_json_amount(row, "system_s") * 1e9),
            .self_mpi_ns = whole(opal_json_amount(row, "self_mpi_s") * 1e9),
        };
        opal_region_summary_add(&own,
                                (int)fmin(opal_json_amount(row, "depth"), WTIME_REGION_MAX_DEPTH),
                                opal_json_text(row, "name"), &figures);
    }
    opal_region_summary_assign(&own, rank);
    opal_region_summary_walk(&own, opal_region_summary_add, &merge->regions);
    opal_region_summary_free(&own);
}

void profile_merge_add(struct profile_merge *merge, const json_object *part)
{
    if (merge->ranks == NULL) {
        merge->ranks = json_object_new_array();
        merge->job = json_object_new_object();
        opal_json_copy(merge->job, part, (const char *[]){"job", "size", "waits_analysed", NULL});
    }
    const json_object *calls = opal_json_get(part, "calls");
    const json_object *sites = opal_json_get(part, "sites");
    const json_object *rank = opal_json_at(opal_json_get(part, "ranks"), 0);
    struct profile_pairs waited = {0};
    for (size_t i = 0; i < opal_json_length(calls); i++) {
        const json_object *call = opal_json_at(calls, i);
        add_sums(find_total(&merge->calls, opal_json_text(call, "name"), call), call);
    }
    for (size_t i = 0; i < opal_json_length(sites); i++) {
        add_site(merge, opal_json_at(sites, i), &waited);
    }
    add_rank(merge, rank, &waited);
    add_regions(merge, opal_json_get(part, "regions"), (int)opal_json_amount(rank, "rank"));
    merge->mismatched_region_ends += opal_json_amount(part, "mismatched_region_ends");
}

static int longest_total_first(const void *left, const void *right)
{
    const struct total *a = *(struct total *const *)left;
    const struct total *b = *(struct total *const *)right;
    return a->sums[0] != b->sums[0] ? (a->sums[0] < b->sums[0]) - (a->sums[0] > b->sums[0])
                                    : strcmp(a->key, b->key);
}

static void store_totals(struct opal_map *totals, json_object *rows)
{
    size_t count = 0;
    struct total **sorted = (struct total **)opal_map_sorted(totals, longest_total_first, &count);
    for (size_t i = 0; i < count; i++) {
        const struct total *total = sorted[i];
        size_t classes = PROFILE_SIZE_CLASSES;
        for (size_t j = 0; j < OPAL_COUNT_OF(summed_keys); j++) {
            opal_json_set_number(total->row, summed_keys[j], total->sums[j]);
        }
        opal_json_set_number(total->row, "max_s", total->max_s);
        while (classes > 0 && total->sizes[classes - 1] == 0) {
            classes--;
        }
        json_object *sizes = opal_json_add_array(total->row, "sizes");
        for (size_t j = 0; j < classes; j++) {
            json_object_array_add(sizes, opal_json_new_number(total->sizes[j]));
        }
        json_object_array_add(rows, total->row);
    }
    free(sorted);
    opal_map_free(totals);
}

static int longest_blame_first(const void *left, const void *right)
{
    const struct blame *a = *(struct blame *const *)left;
    const struct blame *b = *(struct blame *const *)right;
    return a->wait_s != b->wait_s ? (a->wait_s < b->wait_s) - (a->wait_s > b->wait_s)
                                  : (a->rank > b->rank) - (a->rank < b->rank);
}

static void store_blames(struct profile_merge *merge, json_object *rows)
{
    size_t count = 0;
    struct opal_map caused_by_rank = {0};
    struct blame **sorted =
        (struct blame **)opal_map_sorted(&merge->blames, longest_blame_first, &count);
    for (size_t i = 0; i < count; i++) {
        const struct blame *blame = sorted[i];
        double *caused_s = opal_map_find(&caused_by_rank, 0, (uint64_t)blame->rank);
        const bool is_ranks_worst = caused_s == NULL;
        if (caused_s != NULL || (caused_s = opal_map_add(&caused_by_rank, 0, (uint64_t)blame->rank,
                                                         sizeof *caused_s, NULL)) != NULL) {
            *caused_s += blame->wait_s;
        }
        if (i < MOST_BLAMES || is_ranks_worst) {
            json_object *row = opal_json_add_row(rows);
            opal_json_set_number(row, "rank", blame->rank);
            opal_json_set_number(row, "wait_s", blame->wait_s);
            opal_json_copy(row, blame->site->row,
                           (const char *[]){"name", "location", "function", NULL});
        }
    }
    for (size_t i = 0; i < opal_json_length(merge->ranks); i++) {
        json_object *row = opal_json_at(merge->ranks, i);
        const double *caused_s =
            opal_map_find(&caused_by_rank, 0, (uint64_t)opal_json_amount(row, "rank"));
        opal_json_set_number(row, "caused_wait_s", caused_s != NULL ? *caused_s : 0);
    }
    free(sorted);
    opal_map_free(&caused_by_rank);
    opal_map_free(&merge->blames);
}

static int lowest_rank_first(const void *left, const void *right)
{
    const double a = opal_json_amount(*(json_object *const *)left, "rank");
    const double b = opal_json_amount(*(json_object *const *)right, "rank");
    return (a > b) - (a < b);
}

static bool all_finalized(const struct profile_merge *merge)
{
    const size_t count = opal_json_length(merge->ranks);
    bool finalized = (double)count == opal_json_amount(merge->job, "size");
    for (size_t i = 0; i < count; i++) {
        finalized = finalized && strcmp(opal_json_text(opal_json_at(merge->ranks, i), "ended"),
                                        "MPI_Finalize") == 0;
    }
    return finalized;
}

void profile_merge_finish(struct profile_merge *merge, json_object *result)
{
    merge->ranks = merge->ranks != NULL ? merge->ranks : json_object_new_array();
    json_object_array_sort(merge->ranks, lowest_rank_first);
    opal_json_copy(result, merge->job, (const char *[]){"job", "size", "waits_analysed", NULL});
    opal_json_set_flag(result, "part",
                       opal_json_length(merge->ranks) == 1 &&
                           opal_json_amount(merge->job, "size") > 1);
    opal_json_set_flag(result, "complete", all_finalized(merge));
    opal_json_set_text(result, "finding", ""); /* keeps its place near the top */
    store_blames(merge, opal_json_add_array(result, "blame"));
    store_totals(&merge->calls, opal_json_add_array(result, "calls"));
    store_totals(&merge->sites, opal_json_add_array(result, "sites"));
    json_object_object_add(result, "ranks", merge->ranks);

    const struct opal_table regions =
        opal_region_summary_table(&merge->regions, opal_region_rank_columns);
    json_object_object_add(result, "regions", opal_json_from_table(&regions));
    opal_json_set_number(result, "mismatched_region_ends", merge->mismatched_region_ends);
    const struct profile_finding finding = profile_find(result);
    opal_json_set_text(result, "finding", finding.text);
    opal_json_set_number(result, "blamed_rank", finding.blamed_rank);

    opal_region_summary_free(&merge->regions);
    profile_merge_free_places(merge);
    json_object_put(merge->job);
}
