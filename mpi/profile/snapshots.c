#include "mpi/profile/snapshots.h"

#include <time.h>

#include "mpi/profile/process.h"
#include "mpi/profile/spin.h"

enum {
    BUDGET = 7 << 20,
    BUDGET_PER_PEER = 8 << 10,
    PATIENCE_MS = 200,
};

static atomic_flag lock = ATOMIC_FLAG_INIT;
static struct cause_log snapshots = {.budget = BUDGET};
static struct opal_map region_ids;

/* A copy of the model, because the keeper changes its own without this lock. */
static struct {
    struct sync_model model;
    int64_t origin_ns; /* of wtime_ns, on the system clock */
    int64_t began_ns;  /* the global time of the start of the run */
    int64_t step_ns;
    int64_t settled_ns; /* marks up to this time lie between two knots, and will get no better */
} known;

static int64_t own_time_of(void *unused, int64_t since_start_ns)
{
    (void)unused;
    const int64_t global_ns = known.began_ns + since_start_ns;
    const int64_t rough_ns = global_ns - sync_model_last(&known.model)->offset_ns;
    return global_ns - sync_model_at(&known.model, rough_ns).offset_ns - known.origin_ns;
}

/* The model forgets its past, so each mark takes its offset while the knots around it are there. */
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
    if (snapshots.own_time_of != NULL) {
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

uint32_t profile_snapshots_region_count(void)
{
    return (uint32_t)region_ids.count;
}

uint32_t profile_snapshots_region_id(const struct opal_region *region)
{
    const uint32_t *id = opal_map_find(&region_ids, 0, (uintptr_t)region);
    return id != NULL ? *id : CAUSE_NONE;
}

static uint32_t give_region_id(const struct opal_region *region)
{
    if (region->parent != NULL && profile_snapshots_region_id(region) == CAUSE_NONE) {
        uint32_t *id = opal_map_add(&region_ids, 0, (uintptr_t)region, sizeof *id, NULL);
        if (id != NULL) {
            *id = profile_snapshots_region_count() - 1;
        }
    }
    return profile_snapshots_region_id(region);
}

OPAL_COLD void profile_snapshots_call(struct profile_thread *thread,
                                      const struct profile_site *site, int64_t start_ns,
                                      int64_t end_ns, enum profile_ending ending)
{
    struct cause_stay stay = {.start_ns = start_ns,
                              .end_ns = end_ns,
                              .site = site != NULL ? site->id : CAUSE_NONE,
                              .region = CAUSE_NONE,
                              .thread = thread->index,
                              .flags = thread->has_unknown_needs ? CAUSE_UNKNOWN : 0};
    stay.flags = ending == PROFILE_FOUND_NOTHING ? CAUSE_OPEN : stay.flags;
    thread->has_open_stays =
        thread->has_open_stays && thread->needs.count == 0 && stay.flags != CAUSE_UNKNOWN;
    spin_lock(&lock);
    if (cause_log_has_instant(&snapshots, start_ns, end_ns)) {
        stay.region = site != NULL ? give_region_id(thread->regions->current) : CAUSE_NONE;
        thread->has_open_stays |= ending == PROFILE_FOUND_NOTHING;
    }
    /* Polls that are followed by something else may have been looking for anything. */
    cause_log_call(&snapshots, stay, &thread->needs,
                   ending == PROFILE_OTHER_ENDING ? CAUSE_UNKNOWN : 0);
    thread->next_instant_ns = cause_log_advance(&snapshots, end_ns);
    spin_unlock(&lock);
    thread->needs.count = 0;
    thread->has_unknown_needs = false;
}

struct cause_log *profile_snapshots_borrow(void)
{
    const struct timespec pause = {.tv_nsec = OPAL_NS_PER_MS};
    for (int tries = 0; atomic_flag_test_and_set(&lock); tries++) {
        if (tries == PATIENCE_MS) {
            return NULL;
        }
        nanosleep(&pause, NULL);
    }
    snapshots.threads = profile_thread_count();
    place_marks(INT64_MAX);
    return &snapshots;
}

void profile_snapshots_give_back(void)
{
    spin_unlock(&lock);
}
