#include "tools/analysis/merge.h"

#include <stdlib.h>

#include "mpi/job/limits.h"
#include "opal/base/arithmetic.h"
#include "tools/analysis/merge_code.h"
#include "tools/analysis/merge_sites.h"
#include "tools/analysis/regions.h"
#include "tools/analysis/shares.h"
#include "tools/analysis/stall.h"
#include "tools/result/derive.h"
#include "tools/result/result.h"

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

/* Moves the user's frames into the list of places; or all, if none is the user's. */
static void resolve_frames(struct merge *merge, profile_frame_list *frames,
                           profile_place_list *places)
{
    bool has_users = false;
    LIST_EACH (frame, *frames) {
        has_users |= frame->runtime != FLAG_YES;
    }
    LIST_EACH (frame, *frames) {
        if (frame->runtime == FLAG_YES && has_users) {
            continue;
        }
        const profile_place_list *found = places_find(&merge->places, frame);
        LIST_EACH (place, *found) {
            record_copy(&profile_place_record, LIST_ADD(*places), place);
        }
    }
    record_free_list(&profile_frame_record, &frames->any);
}

/* The rank is moved out of the part, so this comes last. */
static void add_rank(struct merging *merging)
{
    struct merge *merge = merging->merge;
    const struct profile *part = merging->part;
    struct pairs *waited = &merging->waited;
    const double size = fmin(fmax(merge->whole->size, 1), RESULT_MAX_RANKS);
    const size_t most = (size_t)profile_most_peers((int64_t)size);
    struct profile_rank *rank = LIST_ADD(merge->whole->ranks);
    *rank = *part->ranks.items;
    record_clear(&profile_rank_record, part->ranks.items);
    resolve_frames(merge, &rank->in_call_frames, &rank->in_call_places);
    resolve_frames(merge, &rank->frames, &rank->backtrace);

    struct pairs sent = {};
    for (size_t i = 0; i + 2 < rank->sent.count; i += 3) {
        const double *triple = &rank->sent.items[i];
        pairs_add(&sent, triple[0], triple[1], triple[2]);
    }
    free(rank->sent.items);
    rank->sent = (number_list){};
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
    for (size_t i = 0; i + 1 < rank->awaited.count; i += 2) {
        pairs_add(waited, rank->awaited.items[i], rank->awaited.items[i + 1], 0);
    }
    free(rank->awaited.items);
    rank->awaited = (number_list){};
    pairs_store(waited, most, &rank->waited_for, &rank->waited_s, nullptr);
    add_threads(rank, part);
    merge_code(merging, rank);
    phases_add(&merge->phases, rank);
}

static void add_part(struct merge *merge, const struct profile *part)
{
    struct profile *whole = merge->whole;
    struct merging merging = {.merge = merge, .part = part};
    if (part->waits_analysed == FLAG_YES) {
        whole->waits_analysed = FLAG_YES;
    }
    LIST_EACH (module, part->modules) {
        *MAP_AT(struct places_program *, merging.programs, 0, map_key(module->id)) =
            places_offer(&merge->places, module);
    }
    merge_sites(&merging);
    regions_add(&merge->regions, part);
    regions_give_ids(&merge->region_ids, part, &merging.regions);
    add_rank(&merging);
    opal_map_free(&merging.sites);
    opal_map_free(&merging.regions);
    opal_map_free(&merging.programs);
    whole->mismatched_region_ends =
        or_zero(whole->mismatched_region_ends) + or_zero(part->mismatched_region_ends);
}

void merge_add(struct merge *merge, struct profile *part)
{
    struct profile *whole = merge->whole;
    if (whole->ranks.count + merge->unfinished.count == 0) {
        whole->job = memory_copy_text(part->job);
        whole->launch = memory_copy_text(part->launch);
        whole->size = part->size;
        whole->waits_analysed = FLAG_NO;
        whole->waits_cover = memory_copy_text(part->waits_cover);
    }
    if (part->snapshots.count > 0) {
        LIST_EACH (site, part->sites) {
            LIST_EACH (frame, site->frames) {
                places_offer(&merge->places, frame);
            }
        }
        *LIST_ADD(merge->unfinished) = *part;
        record_clear(&profile_record, part);
    } else {
        add_part(merge, part);
    }
}

static int lowest_rank_first(const void *left, const void *right)
{
    return order_of(((const struct profile_rank *)left)->rank,
                    ((const struct profile_rank *)right)->rank);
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
    regions_store(&merge->regions, whole);
    regions_give_ids(&merge->region_ids, whole, nullptr);
    blames_store(&merge->blames, whole);
    LIST_SORT(whole->ranks, lowest_rank_first);
    stall_book_calls_in_progress(whole);
    merge_sort_sites(whole);
    whole->part = flag_of(whole->ranks.count == 1 && whole->size > 1);
    whole->complete = flag_of(all_finalized(whole));
    profile_derive(whole);
    index_free(&merge->calls);
    index_free(&merge->sites);
    index_free(&merge->callers);
    index_free(&merge->stacks);
    index_free(&merge->region_ids);
    opal_map_free(&merge->states);
    places_free(&merge->places);
    return is_sound;
}
