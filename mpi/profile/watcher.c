#include "mpi/profile/watcher.h"

#include <link.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "mpi/job/say.h"
#include "mpi/profile/blocked.h"
#include "mpi/profile/process.h"
#include "mpi/profile/sampler.h"
#include "mpi/profile/saving.h"
#include "mpi/profile/schedule.h"
#include "mpi/profile/snapshots.h"

enum {
    /* The watcher wakes at the instants of these levels (mpi/cause/instants.h): every 8 ms at
     * first, and every 134 ms in the end. So all ranks are disturbed at once, which delays the job
     * no more than it delays one rank. */
    FIRST_LEVEL = 7,
    LAST_LEVEL = 11,
    WAKES_PER_LEVEL = 64,
    /* Sampling a blocked thread does not disturb it. So once it is found blocked, the next
     * FINER_WAKES wakes are this many levels more frequent. */
    FINER_LEVELS = 2,
    FINER_WAKES = 16,
    WRITING_TURNS = 32,
    STACK_SIZE = 256 << 10,
    UNSHARE_DESCRIPTORS = 2, /* CLOSE_RANGE_UNSHARE */
    CLOSE_RANGE = 436,       /* the call's number on all our CPUs; older headers lack it */
};

static pthread_t thread;
static bool is_running;
static sem_t is_ready;
static sem_t may_begin;
static _Atomic int is_stopping;
static _Atomic bool is_polling;

/* Times are the age of the run, unless their names say "own". */
struct watch {
    int level;
    int finer_wakes;
    int64_t period_end_ns;
    int64_t save_at_ns;
    int64_t write_at_ns; /* INT64_MAX unless figures have been taken */
    int64_t own_progress_ns;
    bool has_saved_stall;
    int64_t own_told_call_ns; /* the start of the call for which a stall was last saved */
    /* For distinguishing polling from work: */
    int64_t own_quiet_since_ns;
    int64_t polled_ns;
};

bool watcher_sees_polling(void)
{
    return is_polling;
}

/* False if the watcher is to stop. */
static bool sleep_until(int64_t age_ns)
{
    const int64_t rest_ns = OPAL_MIN(profile_snapshots_own_time_of(age_ns) - (int64_t)wtime_ns(),
                                     2 * cause_period_ns(LAST_LEVEL));
    const struct timespec rest = {.tv_nsec = (long)rest_ns};
    if (rest_ns > 0) {
        syscall(SYS_futex, &is_stopping, FUTEX_WAIT_PRIVATE, 0, &rest, nullptr, 0);
    }
    return !is_stopping;
}

static int64_t age_of_run_ns(void)
{
    return OPAL_MAX((int64_t)wtime_ns() - profile_snapshots_own_time_of(0), 0);
}

/* The age of the run at which to wake next. Successive wakes are in adjoining periods, unless the
 * watcher has been held up. */
static int64_t next_wake_ns(struct watch *watch)
{
    const int64_t age_ns = age_of_run_ns();
    const int64_t from_ns = OPAL_MAX(watch->period_end_ns, age_ns - cause_period_ns(LAST_LEVEL));
    int level = FIRST_LEVEL;
    while (level < LAST_LEVEL && age_ns / cause_period_ns(level) >= WAKES_PER_LEVEL) {
        level++;
    }
    level = OPAL_MAX(level - (watch->finer_wakes > 0 ? FINER_LEVELS : 0), FIRST_LEVEL - 1);
    while (from_ns == watch->period_end_ns && from_ns % cause_period_ns(level) != 0) {
        level--;
    }
    const int64_t index = from_ns / cause_period_ns(level);
    watch->level = level;
    watch->period_end_ns = (index + 1) * cause_period_ns(level);
    return cause_instant_ns(level, (uint64_t)index);
}

static int64_t time_in_mpi_ns(void)
{
    int64_t sum_ns = 0;
    EACH_THREAD (each) {
        EACH_SITE (site, each->sites) {
            sum_ns += OPAL_LOAD(site->time_ns);
        }
    }
    return sum_ns;
}

/* Returns the time since the rank last completed a call other than an unsuccessful poll. Any MPI
 * time added since then must come from such polls, which is how is_polling is set. */
static int64_t follow_progress(struct watch *watch)
{
    const int64_t now_ns = (int64_t)wtime_ns();
    const int64_t progress_ns = profile_last_progress_ns();
    if (progress_ns != watch->own_progress_ns) {
        watch->own_progress_ns = progress_ns;
        watch->own_quiet_since_ns = 0;
        watch->has_saved_stall = false;
        is_polling = false;
    } else if (now_ns - watch->own_quiet_since_ns > OPAL_NS_PER_S) {
        const int64_t polled_ns = time_in_mpi_ns();
        const bool polls = watch->own_quiet_since_ns != 0 &&
                           polled_ns - watch->polled_ns > (now_ns - watch->own_quiet_since_ns) / 2;
        watch->has_saved_stall = watch->has_saved_stall && (is_polling || !polls);
        watch->own_quiet_since_ns = now_ns;
        watch->polled_ns = polled_ns;
        is_polling = is_polling || polls;
    }
    return now_ns - progress_ns;
}

/* Whether there is a stall that has not been saved yet. A long computation counts as one, and if
 * the rank then hangs in its next call, that is another, though no call was completed in
 * between. */
static bool has_new_stall(struct watch *watch, int64_t age_ns)
{
    const int64_t stall_ns = schedule_stall_ns(profile.place.size, age_ns);
    const int64_t quiet_ns = follow_progress(watch);
    const int64_t call_ns = profile_longest_call_since_ns();
    const bool has_new_call =
        call_ns != watch->own_told_call_ns && (int64_t)wtime_ns() - call_ns >= stall_ns;
    if (quiet_ns < stall_ns || (watch->has_saved_stall && !has_new_call)) {
        return false;
    }
    watch->own_told_call_ns = has_new_call ? call_ns : watch->own_told_call_ns;
    watch->has_saved_stall = true;
    return true;
}

static void attend_to_saving(struct watch *watch, int64_t age_ns)
{
    const int64_t ranks = profile.place.size;
    if (has_new_stall(watch, age_ns) || age_ns >= watch->save_at_ns) {
        const uint64_t turn =
            opal_hash_bytes(profile.host.text, strlen(profile.host.text)) % WRITING_TURNS;
        while (watch->save_at_ns <= age_ns) {
            watch->save_at_ns = schedule_next_save_ns(ranks, watch->save_at_ns);
        }
        saving_take_figures();
        watch->write_at_ns =
            OPAL_MIN(watch->write_at_ns,
                     age_ns + schedule_writing_ns(ranks) * (int64_t)turn / WRITING_TURNS);
    }
    if (age_ns >= watch->write_at_ns) {
        saving_write_figures();
        watch->write_at_ns = INT64_MAX;
    }
}

static void *watch_over(void *)
{
    /* With a descriptor table of its own, the watcher cannot take a descriptor number that the
     * program is counting on. */
    sampler_begin(syscall(CLOSE_RANGE, 0, ~0U, UNSHARE_DESCRIPTORS) == 0);
    sem_post(&is_ready);
    while (sem_wait(&may_begin) != 0) {
    }
    struct watch watch = {.save_at_ns = schedule_next_save_ns(profile.place.size, 0),
                          .write_at_ns = INT64_MAX};
    for (int64_t age_ns = 0; sleep_until(age_ns = next_wake_ns(&watch));) {
        sampler_drain();
        sampler_keep_pace(age_ns);
        const bool is_blocked = blocked_look(cause_period_ns(watch.level));
        watch.finer_wakes = is_blocked ? FINER_WAKES : OPAL_MAX(watch.finer_wakes - 1, 0);
        attend_to_saving(&watch, age_ns);
    }
    saving_drop_figures();
    return nullptr;
}

static int add_thread_variables(struct dl_phdr_info *object, [[maybe_unused]] size_t size,
                                void *sum)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        *(size_t *)sum += segment->p_type == PT_TLS ? segment->p_memsz + segment->p_align : 0;
    }
    return 0;
}

/* The stack is small in case address space is limited, but must hold the program's thread-local
 * variables. */
static int create_thread(void)
{
    pthread_attr_t small;
    size_t size = STACK_SIZE;
    dl_iterate_phdr(add_thread_variables, &size);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, size);
    const int error = pthread_create(&thread, &small, watch_over, nullptr);
    pthread_attr_destroy(&small);
    return error;
}

void watcher_prepare(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    is_stopping = 0;
    sem_init(&is_ready, 0, 0);
    sem_init(&may_begin, 0, 0);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const int error = create_thread();
    while (error == 0 && sem_wait(&is_ready) != 0) {
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    is_running = error == 0;
    if (is_running) {
        pthread_setname_np(thread, "wtime");
    } else if (profile.place.rank == 0) {
        job_say("cannot start a thread: %s; no functions are sampled, and a job that hangs or is "
                "killed outright will leave no file",
                strerror(error));
    }
}

void watcher_start(void)
{
    sem_post(&may_begin);
}

void watcher_stop(void)
{
    if (is_running) {
        is_stopping = 1;
        syscall(SYS_futex, &is_stopping, FUTEX_WAKE_PRIVATE, 1, nullptr, nullptr, 0);
        pthread_join(thread, nullptr);
        is_running = false;
    }
}
