#include "mpi/profile/waits.h"

#include <stdlib.h>

#include "mpi/job/router.h"
#include "mpi/job/say.h"
#include "mpi/profile/lanes.h"
#include "mpi/profile/life.h"
#include "mpi/profile/process.h"
#include "mpi/profile/region_ids.h"
#include "mpi/profile/sampler.h"
#include "mpi/profile/teams.h"
#include "mpi/profile/timeline.h"

struct profile_waits *_Atomic profile_waits;

/* To a rank that hangs, the end is a collective like any other. */
static struct profile_team *end_team;

void profile_waits_begin(void)
{
    /* All ranks have come once it is over, so its lane has no weight in the check of the numbers.
     */
    end_team = end_team != nullptr ? end_team
                                   : profile_team_make((struct profile_birth){.seed = 0x5555}, 0);
    if (end_team != nullptr) {
        end_team->members = profile.place.size;
        snprintf(end_team->name, sizeof end_team->name, "the job");
    }
}

void profile_wait_for_all(const void *caller)
{
    const char *name = profile.place.has_world ? "MPI_Finalize" : "MPI_Session_finalize";
    struct profile_site *site = end_team != nullptr ? profile_find_site(name, caller) : nullptr;
    struct profile_thread *thread = profile_own_thread;
    const int64_t start_ns = (int64_t)wtime_ns();
    if (site != nullptr) {
        site->aim.partners = EVENT_MEMBERS;
        site->aim.envelope.team = end_team;
        OPAL_STORE(thread->inside_since_ns, start_ns);
        OPAL_STORE(thread->inside, &site->own);
    }
    if (profile_is_joined()) {
        sync_keeper_wait_for_all(&profile_keeper, profile.place.comm);
    }
    if (site == nullptr) {
        return;
    }
    const int64_t end_ns = (int64_t)wtime_ns();
    const bool is_counted = profile_is_recording() && profile_is_joined();
    if (is_counted) {
        OPAL_STORE(site->may_wait, true);
        profile_add_time(thread, site, end_ns - start_ns);
    }
    if (is_counted && profile_timeline_is_on) {
        profile_timeline_add(site, start_ns, end_ns);
    }
    profile_need(thread, end_team->lane->key, profile_lane_post(end_team->lane, start_ns, thread));
    profile_snapshots_call(thread, site, is_counted, start_ns, end_ns, PROFILE_OTHER_ENDING);
    sampler_drain();
    OPAL_STORE(thread->inside, nullptr);
}

static void free_waits(struct profile_waits *waits)
{
    free(waits->rank.sites);
    free(waits->rank.region_wait_ns);
    cause_list_free(&waits->rank.totals.any);
    cause_findings_free(&waits->rank.findings);
    cause_list_free(&waits->by_cause.any);
    cause_list_free(&waits->by_partner.any);
    *waits = (struct profile_waits){};
}

void profile_forget_waits(void)
{
    struct profile_waits *waits = atomic_exchange(&profile_waits, nullptr);
    if (waits != nullptr) {
        free_waits(waits);
    }
}

/* Another thread may have made new ones since they were counted. */
static void describe_site(const struct cause_rank *rank, const struct profile_site *site)
{
    if (site->own.id >= rank->site_count) {
        return;
    }
    struct cause_site *whole = &rank->sites[site->own.id];
    *whole = (struct cause_site){.time_ns = site->time_ns, .may_wait = site->may_wait};
    EACH_PATH (path, site) {
        if (path->id < rank->site_count) {
            rank->sites[path->id].whole = whole;
        }
    }
}

/* False without memory. */
static bool describe_rank(struct profile_waits *waits)
{
    struct cause_rank *rank = &waits->rank;
    rank->site_count = profile_site_count();
    rank->sites = calloc(rank->site_count + 1, sizeof *rank->sites);
    waits->region_count = region_ids_count();
    rank->region_wait_ns = calloc(waits->region_count + 1, sizeof *rank->region_wait_ns);
    if (rank->sites == nullptr || rank->region_wait_ns == nullptr) {
        return false;
    }
    EACH_THREAD (thread) {
        EACH_SITE (site, thread->sites) {
            describe_site(rank, site);
        }
    }
    profile_teams_add_up(rank->team_sums);
    return profile_lanes_list_totals(&rank->totals);
}

static int longest_first(const void *left, const void *right)
{
    CAUSE_ORDER_BY(((const struct cause_share *)right)->wait_ns,
                   ((const struct cause_share *)left)->wait_ns)
    return 0;
}

static int by_site(const void *left, const void *right)
{
    CAUSE_ORDER_BY(((const struct cause_share *)left)->site,
                   ((const struct cause_share *)right)->site)
    return 0;
}

static void keep_largest(const struct opal_map *shares, size_t most, struct cause_list *kept)
{
    for (size_t i = 0; i < shares->capacity; i++) {
        if (shares->slots[i].value != nullptr) {
            cause_list_add(kept, shares->slots[i].value, sizeof(struct cause_share));
        }
    }
    cause_list_sort(kept, sizeof(struct cause_share), longest_first);
    kept->count = OPAL_MIN(kept->count, most);
    cause_list_sort(kept, sizeof(struct cause_share), by_site);
}

void profile_analyse_waits(void)
{
    static struct profile_waits waits;
    sync_keeper_end(&profile_keeper);
    sync_refresh(&profile.world, SYNC_USUAL_ROUNDS);
    profile_snapshots_follow_clock(&profile.world);

    /* A rank that cannot take part still keeps step, and makes the analysis fail on all. */
    struct cause_log lost = {.rank = profile.place.rank};
    struct cause_log *snapshots = profile_snapshots_borrow();
    waits.rank.log = snapshots != nullptr && describe_rank(&waits) ? snapshots : &lost;
    struct cause_job job = {.size = profile.place.size,
                            .has_finished = true,
                            .most_sights = (size_t)profile_most_details(profile.place.size),
                            .ranks = &waits.rank,
                            .rank_count = 1,
                            .network = job_network(&profile.place)};
    const bool is_done = cause_analyse(&job);
    waits.rank.log = nullptr;
    if (is_done) {
        const size_t most = (size_t)profile_most_peers(profile.place.size);
        keep_largest(&waits.rank.findings.by_cause, 2 * most, &waits.by_cause.any);
        keep_largest(&waits.rank.findings.by_partner, most, &waits.by_partner.any);
        profile_waits = &waits;
    } else {
        free_waits(&waits);
    }
    if (snapshots != nullptr) {
        profile_snapshots_give_back();
    }
    if (!is_done && profile.place.rank == 0) {
        job_say("a rank has run out of memory, so waiting is not analysed");
    }
}
