#include "mpi/profile/life.h"

#include <execinfo.h>
#include <pthread.h>
#include <unistd.h>

#include "config.h"
#include "mpi/interpose/life.h"
#include "mpi/interpose/wrapped.h"
#include "mpi/job/reserve.h"
#include "mpi/job/say.h"
#include "mpi/profile/fatal.h"
#include "mpi/profile/heading.h"
#include "mpi/profile/lanes.h"
#include "mpi/profile/lead.h"
#include "mpi/profile/lifetime.h"
#include "mpi/profile/process.h"
#include "mpi/profile/python.h"
#include "mpi/profile/requests.h"
#include "mpi/profile/sampler.h"
#include "mpi/profile/saving.h"
#include "mpi/profile/stacks.h"
#include "mpi/profile/teams.h"
#include "mpi/profile/timeline.h"
#include "mpi/profile/timeline_file.h"
#include "mpi/profile/timer.h"
#include "mpi/profile/waits.h"
#include "mpi/profile/watcher.h"
#include "opal/process/runtime.h"
#include "opal/site/modules.h"

const char job_tool_name[] = "profile";
const char tool_without_joining[] =
    "each profiled rank writes a file of its own, and waiting is not analysed";

/* Samples of an object are read while it is still there. */
static void review_objects(void)
{
    if (!profile_is_running() || getpid() != profile.pid) {
        return;
    }
    static _Atomic uint64_t known_unloads;
    sampler_drain();
    opal_modules_refresh();
    const uint64_t unloads = opal_modules_unloads;
    if (atomic_exchange(&known_unloads, unloads) != unloads) {
        EACH_THREAD (thread) {
            profile_sites_forget_unloaded(&thread->sites);
        }
    }
}

/* Instants and samples learn their regions as those end, so that beginning one costs nothing. */
static void observe_region(const char *name, int64_t start_ns, int64_t end_ns)
{
    static int64_t next_instant_ns;
    const struct opal_region *region = (const void *)(name - offsetof(struct opal_region, name));
    if (profile_timeline_is_on) {
        profile_timeline_add_region(name, start_ns, end_ns);
    }
    if (!lead_is_this_thread) {
        return;
    }
    if (OPAL_UNLIKELY(end_ns >= next_instant_ns) && profile_is_running()) {
        next_instant_ns = profile_snapshots_note_regions(region, start_ns, end_ns);
    }
    if (sampler_has_news(sampler_own_ring())) {
        sampler_drain_leaving(region, start_ns);
    }
}

/* The child has no watcher to let a lock go, so it must never ask for one. */
static void in_forked_child(void)
{
    stacks_after_fork();
    sampler_forget();
    lead_is_this_thread = false;
}

const struct front_part wtime_part = {.version = PACKAGE_VERSION,
                                      .wrappers = {interpose_wrappers, profile_timer_wrappers},
                                      .read_timer = profile_timer_read,
                                      .review_signal = profile_review_signal,
                                      .review_objects = review_objects,
                                      .front = &interpose_front};

static pthread_mutex_t phase_lock = PTHREAD_MUTEX_INITIALIZER;

static void join_clocks(void)
{
    MPI_Comm comm = profile.place.comm;
    if (profile_is_joined() &&
        sync_attach(&profile.world, comm, SYNC_USUAL_ROUNDS) != WTIME_SUCCESS) {
        profile.place.comm = MPI_COMM_NULL;
    }
}

/* All that a signal handler will need, and could not get for itself. */
static void prepare_part(void)
{
    profile.pid = getpid();
    profile.host = job_host();
    profile.binding = job_binding();
    profile_own_path(profile.part_path, sizeof profile.part_path, profile.settings.output, "");
    profile_own_path(profile.later_path, sizeof profile.later_path, profile.settings.output,
                     ".later");
    timeline_file_prepare();
    profile_prepare_heading();
    /* The first backtrace loads a library. */
    void *frame = nullptr;
    backtrace(&frame, 1);
    opal_modules_refresh();
}

/* With sessions, each has a level of its own. */
static bool allows_threads_at_once(const struct job_place *place)
{
    int level = MPI_THREAD_MULTIPLE;
    if (place->has_world) {
        PMPI_Query_thread(&level);
    }
    return level == MPI_THREAD_MULTIPLE;
}

static void resume(void)
{
    sampler_drain();
    profile_snapshots_pause(false);
    profile_lifetime_start();
    atomic_store(&profile.phase, PROFILE_RECORDING);
}

void profile_pause(void)
{
    profile_lifetime_stop();
    sampler_drain();
    profile_snapshots_pause(true);
    atomic_store(&profile.phase, PROFILE_PAUSED);
}

/* If MPI is started afresh, the figures go on adding up, and the file is written again. */
static void begin(const struct job_place *place)
{
    const bool is_first = atomic_load(&profile.phase) == PROFILE_NOT_BEGUN;
    profile.place = *place;
    join_clocks();
    if (is_first && (!profile_is_joined() || place->rank == 0)) {
        profile_read_settings(&profile.settings, place->size);
    }
    if (profile_is_joined()) {
        sync_broadcast(&profile.settings, sizeof profile.settings, place->comm, true);
    }
    reserve_set_aside(place->size);
    comms_begin(place, profile_team_forget_comm);
    profile.is_shared = profile.is_shared || allows_threads_at_once(place);
    profile_forget_waits();
    if (is_first) {
        profile_lanes_begin(place->size);
        prepare_part();
        profile_timeline_begin();
        OPAL_ADD(profile_unmatched_requests, profile_timeline_is_on);
        python_begin();
        lead_begin();
        profile_paths_prepare();
        profile_guard_stack();
        pthread_atfork(stacks_before_fork, stacks_after_fork, in_forked_child);
    }
    if (place->has_world) {
        struct profile_team *world = profile_team_of(comm_look_up(nullptr, MPI_COMM_WORLD, 0));
        if (world != nullptr) {
            profile_team_ask_name(world, MPI_COMM_WORLD);
        }
    }
    profile_waits_begin();
    profile_catch_signals();
    watcher_prepare();
    sampler_watch_ring();
    /* The ranks leave these together, so that the slowest at all this is not late for the program.
     */
    if (profile_is_joined()) {
        sync_keeper_begin(&profile_keeper, &profile.world, profile_snapshots_follow_clock);
        profile_snapshots_begin();
    }
    profile.began_ns = is_first ? (int64_t)wtime_ns() : profile.began_ns;
    atomic_store(&wtime_runtime()->regions->observer, observe_region);
    if (is_first && profile.settings.starts_paused) {
        profile_pause();
    } else {
        resume();
    }
    watcher_start();
}

static __attribute__((constructor)) void find_clock(void)
{
    profile.clock = wtime_runtime()->clock;
}

void tool_start(const struct job_place *place, int64_t start_took_ns)
{
    pthread_mutex_lock(&phase_lock);
    profile.init_ns += start_took_ns;
    if (!profile_is_running()) {
        begin(place);
    }
    pthread_mutex_unlock(&phase_lock);
}

static void begin_alone(void)
{
    pthread_mutex_lock(&phase_lock);
    if (atomic_load(&profile.phase) == PROFILE_NOT_BEGUN) {
        const struct job_place place = job_place_alone();
        life_watch_for_end();
        begin(&place);
        if (place.rank == 0) {
            job_say("MPI_Init was not seen, so no rank knows which others take part; %s",
                    tool_without_joining);
        }
    }
    pthread_mutex_unlock(&phase_lock);
}

struct profile_site *profile_find_site(const char *name, const void *caller)
{
    if (atomic_load(&profile.phase) == PROFILE_NOT_BEGUN) {
        begin_alone();
    }
    if (atomic_load(&profile.phase) == PROFILE_ENDED || profile_take_thread() == nullptr) {
        return nullptr;
    }
    struct profile_sites *sites = &profile_own_thread->sites;
    const struct opal_frame *frames = nullptr;
    const int depth = python_frames(caller, &frames);
    if (depth > 0) {
        return profile_sites_find_in_script(sites, name, frames, depth);
    }
    const uint32_t known = profile_site_count();
    struct profile_site *site =
        profile_sites_find(sites, name, caller, (int)profile.settings.depth);
    /* A script may import mpi4py after something else has started MPI. */
    if (profile_site_count() != known) {
        python_begin();
    }
    if (site != nullptr && python_is_caller(caller)) {
        OPAL_STORE(site->caller, nullptr); /* the next call from there may have a line */
    }
    return site;
}

void tool_control(struct event *, int level)
{
    int is_initialized = 0;
    if (atomic_load(&profile.phase) == PROFILE_NOT_BEGUN &&
        PMPI_Initialized(&is_initialized) == MPI_SUCCESS && is_initialized) {
        begin_alone();
    }
    pthread_mutex_lock(&phase_lock);
    const enum profile_phase phase = atomic_load(&profile.phase);
    if (level == 0 && phase == PROFILE_RECORDING) {
        profile_pause();
    } else if (level == 1 && phase == PROFILE_PAUSED) {
        resume();
    } else if (level == 2 && profile_is_running() &&
               !saving_save((struct profile_occasion){.ended = "MPI_Pcontrol"}, SAVING_TO_KEEP)) {
        job_say("cannot write %s", profile.part_path);
    }
    pthread_mutex_unlock(&phase_lock);
}
