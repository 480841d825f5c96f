/* CPU time against getrusage, where that is the source. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "opal/usage/rusage.h"
#include "test/support/tap.h"
#include "test/support/work.h"

#define MS OPAL_NS_PER_MS

static void be_busy(void)
{
    work_burn_ns(100 * MS);
}

static void be_asleep(void)
{
    work_sleep_ns(50 * MS);
}

static void make_system_calls(void)
{
    static char zeros[1 << 20];
    FILE *source = fopen("/dev/zero", "r");
    if (source == nullptr) {
        return;
    }
    const int64_t end_ns = work_clock_ns(CLOCK_THREAD_CPUTIME_ID) + 150 * MS;
    while (work_clock_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns &&
           fread(zeros, sizeof zeros, 1, source)) {
    }
    fclose(source);
}

static void *busy_thread(void *unused)
{
    be_busy();
    return unused;
}

static void run_threads(void)
{
    pthread_t threads[2];
    pthread_create(&threads[0], nullptr, busy_thread, nullptr);
    pthread_create(&threads[1], nullptr, busy_thread, nullptr);
    pthread_join(threads[0], nullptr);
    pthread_join(threads[1], nullptr);
}

static bool agrees(wtime_scope scope, int who)
{
    wtime_usage before = {};
    wtime_usage ours = {};
    wtime_usage after = {};
    opal_rusage_read(who, &before);
    wtime_usage_read(scope, &ours);
    opal_rusage_read(who, &after);
    /* A thread's split is refreshed once a millisecond, and may then be a tick behind. */
    const int64_t slack_ns = scope == WTIME_THREAD ? opal_rusage_split_ns() + MS : 0;
    return ours.user_ns >= before.user_ns - slack_ns && ours.user_ns <= after.user_ns + slack_ns &&
           ours.system_ns >= before.system_ns - slack_ns &&
           ours.system_ns <= after.system_ns + slack_ns;
}

static void measure(void (*work)(void), const char *what, wtime_usage laps[2])
{
    wtime_stopwatch process = {};
    wtime_stopwatch thread = {};
    wtime_usage_start(&process, WTIME_PROCESS);
    wtime_usage_start(&thread, WTIME_THREAD);
    work();
    wtime_usage_stop(&thread, &laps[WTIME_THREAD]);
    wtime_usage_stop(&process, &laps[WTIME_PROCESS]);
    tap_check(agrees(WTIME_PROCESS, RUSAGE_SELF) && agrees(WTIME_THREAD, RUSAGE_THREAD),
              "%s work: process and thread agree with getrusage", what);
}

static bool short_laps_count(wtime_scope scope)
{
    bool counted = true;
    for (int i = 0; i < 20; i++) {
        wtime_stopwatch stopwatch = {};
        wtime_usage_start(&stopwatch, scope);
        for (const int64_t end_ns = work_clock_ns(CLOCK_THREAD_CPUTIME_ID) + 3 * MS;
             work_clock_ns(CLOCK_THREAD_CPUTIME_ID) < end_ns;) {
            work_spin_ns(MS);
        }
        wtime_usage_stop(&stopwatch, nullptr);
        counted = counted && wtime_usage_cpu_ns(stopwatch.total) >= 3 * MS - 2000 &&
                  stopwatch.total.user_ns >= 0 && stopwatch.total.system_ns >= 0;
    }
    return counted;
}

/* No CPU clock is read inside this lap, because reading one brings getrusage up to date. */
static bool unwatched_laps_count(wtime_scope scope)
{
    bool counted = true;
    for (int i = 0; i < 20; i++) {
        wtime_stopwatch stopwatch = {};
        wtime_usage_start(&stopwatch, scope);
        work_spin_ns(3 * MS);
        wtime_usage_stop(&stopwatch, nullptr);
        counted = counted && wtime_usage_cpu_ns(stopwatch.total) > 0;
    }
    return counted;
}

int main(void)
{
    wtime_usage laps[2];
    measure(be_busy, "busy", laps);
    tap_check(laps[WTIME_THREAD].user_ns > 0 && laps[WTIME_PROCESS].user_ns > 0, "  as user time");
    measure(be_asleep, "sleeping", laps);
    measure(make_system_calls, "system-call-heavy", laps);
    tap_check(laps[WTIME_THREAD].system_ns > 0 && laps[WTIME_PROCESS].system_ns > 0,
              "  as system time");
    measure(run_threads, "multi-threaded", laps);
    tap_check(wtime_usage_cpu_ns(laps[WTIME_PROCESS]) >= 199 * MS &&
                  wtime_usage_cpu_ns(laps[WTIME_THREAD]) < 100 * MS,
              "  other threads count for the process alone");
    tap_check(short_laps_count(WTIME_PROCESS) && short_laps_count(WTIME_THREAD) &&
                  unwatched_laps_count(WTIME_PROCESS) && unwatched_laps_count(WTIME_THREAD),
              "a busy 3 ms never reads as 0");

    int status = 0;
    if (fork() == 0) {
        work_burn_ns(5 * MS);
        _exit(!agrees(WTIME_THREAD, RUSAGE_THREAD));
    }
    wait(&status);
    tap_equal(status, 0, "a forked child's thread starts again from zero");
    return tap_done();
}
