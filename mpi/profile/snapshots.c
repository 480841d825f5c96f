#include "mpi/profile/snapshots.h"

#include "mpi/profile/lead.h"
#include "mpi/profile/process.h"
#include "mpi/profile/region_ids.h"
#include "mpi/profile/spin.h"

enum {
    BUDGET = 7 << 20,
    BUDGET_PER_PEER = 8 << 10,
};

static atomic_flag lock = ATOMIC_FLAG_INIT;
static struct cause_log snapshots = {.budget = BUDGET};
/* Regions and sites have been filled in for the marks up to these times. */
static int64_t regions_until_ns = INT64_MIN;
static int64_t sites_until_ns = INT64_MIN;

/* A copy of the model, because the keeper changes its own without this lock. */
static struct {
    struct sync_model model;
    int64_t origin_ns; /* of wtime_ns, on the system clock */
    int64_t began_ns;  /* the global time of the start of the run */
    int64_t step_ns;
    /* Marks up to this time lie between two knots, so their offsets are final. */
    int64_t settled_ns;
} known;

static int64_t own_time_of(void *, int64_t since_start_ns)
{
    const int64_t global_ns = known.began_ns + since_start_ns;
    const int64_t rough_ns = global_ns - sync_model_last(&known.model)->offset_ns;
    return global_ns - sync_model_at(&known.model, rough_ns).offset_ns - known.origin_ns;
}

/* Gives the marks up to until_ns their offsets. The model drops old knots, so this is done while
 * the knots around a mark are still there. */
static void place_marks(int64_t until_ns)
{
    for (size_t i = cause_log_mark_after(&snapshots, known.settled_ns);
         i < snapshots.marks.count && snapshots.marks.items[i].at_ns <= until_ns; i++) {
        struct cause_mark *mark = &snapshots.marks.items[i];
        const struct sync_knot knot = sync_model_at(&known.model, mark->at_ns + known.origin_ns);
        mark->offset_ns = known.origin_ns + knot.offset_ns - known.began_ns;
        mark->error_ns = OPAL_MAX(knot.high_ns - knot.offset_ns, knot.offset_ns - knot.low_ns);
        mark->error_ns += mark->error_ns > 0 ? known.step_ns : 0;
    }
}

void profile_snapshots_follow_clock(wtime_sync *sync)
{
    spin_lock(&lock);
    known.model = sync->model;
    const int64_t until_ns = sync_model_last(&known.model)->local_ns - known.origin_ns;
    cause_log_advance(&snapshots, until_ns);
    place_marks(until_ns);
    known.settled_ns = until_ns;
    spin_unlock(&lock);
}

void profile_snapshots_begin(void)
{
    wtime_sync *sync = &profile.world;
    int64_t began_ns = sync_convert(sync, (int64_t)wtime_ns()).likely_ns;
    sync_allreduce(&began_ns, 1, MPI_INT64_T, MPI_MAX, sync->comm, true);
    if (snapshots.own_time_of != nullptr) {
        /* MPI has been started afresh. */
        profile_snapshots_follow_clock(sync);
        return;
    }
    spin_lock(&lock);
    known.model = sync->model;
    known.origin_ns = sync->origin_ns;
    known.began_ns = began_ns;
    known.step_ns = sync->step_ns;
    known.settled_ns = INT64_MIN;
    snapshots.rank = profile.place.rank;
    snapshots.clock = sync->tree.leader;
    /* The ranks of one clock have one model. */
    snapshots.host_shift_ns = sync->origin_ns - sync->model.knots[0].local_ns;
    snapshots.own_time_of = own_time_of;
    cause_log_begin(&snapshots);
    spin_unlock(&lock);
}

void profile_snapshots_pause(bool is_paused)
{
    spin_lock(&lock);
    cause_log_advance(&snapshots, (int64_t)wtime_ns());
    snapshots.is_paused = is_paused;
    spin_unlock(&lock);
}

void profile_snapshots_allow_for_peer(void)
{
    spin_lock(&lock);
    snapshots.budget += BUDGET_PER_PEER;
    spin_unlock(&lock);
}

OPAL_COLD void profile_snapshots_post(struct cause_lane *lane, int64_t at_ns, uint32_t thread)
{
    spin_lock(&lock);
    cause_log_post(&snapshots, lane, at_ns, thread);
    spin_unlock(&lock);
}

void profile_snapshots_insert(const struct cause_lane *lane, int64_t at_ns)
{
    spin_lock(&lock);
    cause_log_insert(&snapshots, lane->key, at_ns);
    spin_unlock(&lock);
}

int64_t profile_snapshots_own_time_of(int64_t since_start_ns)
{
    spin_lock(&lock);
    const int64_t own_ns = snapshots.own_time_of != nullptr ? own_time_of(nullptr, since_start_ns)
                                                            : profile.began_ns + since_start_ns;
    spin_unlock(&lock);
    return own_ns;
}

bool profile_snapshots_copy_model(struct sync_model *model)
{
    if (!spin_try_for(&lock, SPIN_PATIENCE_MS)) {
        return false;
    }
    *model = known.model;
    spin_unlock(&lock);
    return true;
}

/* Declares `mark`, each in turn that has come after the first time and by the second. */
#define EACH_MARK(mark, after_ns, by_ns)                                                           \
    for (struct cause_mark *mark =                                                                 \
             snapshots.marks.count > 0                                                             \
                 ? snapshots.marks.items + cause_log_mark_after(&snapshots, after_ns)              \
                 : nullptr;                                                                        \
         mark != nullptr && mark < snapshots.marks.items + cause_log_instants(&snapshots) &&       \
         mark->at_ns <= (by_ns);                                                                   \
         mark++)

static void note_regions(const struct opal_region *innermost, int64_t started_ns, int64_t now_ns)
{
    EACH_MARK (mark, regions_until_ns, now_ns) {
        mark->region = lead_region_at(innermost, started_ns, mark->at_ns);
    }
    regions_until_ns = OPAL_MAX(regions_until_ns, now_ns);
}

int64_t profile_snapshots_note_regions(const struct opal_region *innermost, int64_t started_ns,
                                       int64_t now_ns)
{
    spin_lock(&lock);
    const int64_t next_ns = cause_log_advance(&snapshots, now_ns);
    note_regions(innermost, started_ns, now_ns);
    spin_unlock(&lock);
    return next_ns;
}

/* Fills in the sites and regions of the marks since the thread's last logged call. Those instants
 * all came after its previous call ended, or that call would have been logged. */
static void note_surroundings(const struct profile_thread *thread, const struct cause_stay *stay)
{
    const struct profile_path *last = OPAL_LOAD(thread->last);
    const struct opal_region *region = thread->regions->current;
    if (thread->index == 0) {
        EACH_MARK (mark, sites_until_ns, stay->start_ns) {
            mark->site_before = last != nullptr ? last->id : CAUSE_NONE;
            mark->site_after = OPAL_LOAD(thread->inside)->id;
        }
        sites_until_ns = OPAL_MAX(sites_until_ns, stay->end_ns);
    }
    if (lead_is_this_thread) {
        note_regions(region, lead_start_of(region), stay->end_ns);
    }
}

OPAL_COLD void profile_snapshots_call(struct profile_thread *thread, struct profile_site *site,
                                      bool is_counted, int64_t start_ns, int64_t end_ns,
                                      enum profile_ending ending)
{
    struct profile_path *path = OPAL_LOAD(thread->inside);
    /* A callback may have made calls of its own meanwhile. */
    path = path != nullptr && path->site == site ? path : &site->own;
    if (end_ns >= thread->next_instant_ns && path == &site->own) {
        path = profile_paths_take(&thread->paths, site, end_ns);
    }
    OPAL_STORE(thread->inside, path);
    struct cause_stay stay = {.start_ns = start_ns,
                              .end_ns = end_ns,
                              .site = is_counted ? path->id : CAUSE_NONE,
                              .region = CAUSE_NONE,
                              .thread = thread->index,
                              .flags = thread->has_unknown_needs ? CAUSE_UNKNOWN : 0};
    stay.flags = ending == PROFILE_FOUND_NOTHING ? CAUSE_OPEN : stay.flags;
    thread->has_open_stays =
        thread->has_open_stays && thread->needs.count == 0 && stay.flags != CAUSE_UNKNOWN;
    spin_lock(&lock);
    if (cause_log_has_instant(&snapshots, start_ns, end_ns)) {
        stay.region = is_counted ? region_ids_give(thread->regions->current) : CAUSE_NONE;
        thread->has_open_stays |= ending == PROFILE_FOUND_NOTHING;
    }
    /* If the call after unsuccessful polls is not one that they could have been polling for, what
     * they waited for is unknown. */
    cause_log_call(&snapshots, stay, &thread->needs,
                   ending == PROFILE_OTHER_ENDING ? CAUSE_UNKNOWN : 0);
    thread->next_instant_ns = cause_log_advance(&snapshots, end_ns);
    note_surroundings(thread, &stay);
    spin_unlock(&lock);
    thread->needs.count = 0;
    thread->has_unknown_needs = false;
}

struct cause_log *profile_snapshots_borrow(void)
{
    if (!spin_try_for(&lock, SPIN_PATIENCE_MS)) {
        return nullptr;
    }
    snapshots.threads = profile_thread_count();
    place_marks(INT64_MAX);
    return &snapshots;
}

void profile_snapshots_give_back(void)
{
    spin_unlock(&lock);
}
