/* The real clock under real signals and forks, in the first milliseconds of many processes, when
 * epochs are short and renewals frequent. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "opal/wtime.h"
#include "test/support/tap.h"

static _Atomic uint64_t latest_ns;
static _Atomic int steps_back;
static _Atomic int signals;
static _Atomic bool stop;

static void read_clock(void)
{
    const uint64_t seen_ns = latest_ns;
    const uint64_t now_ns = wtime_ns();
    steps_back += now_ns < seen_ns;
    latest_ns = now_ns;
}

static void on_alarm([[maybe_unused]] int number)
{
    read_clock();
    signals++;
}

static void *read_until_stopped(void *unused)
{
    while (!stop) {
        read_clock();
    }
    return unused;
}

static bool in_child(bool (*body)(void))
{
    int status = 0;
    const pid_t child = fork();
    if (child == 0) {
        _exit(!body());
    }
    return waitpid(child, &status, 0) == child && status == 0;
}

static bool read_under_signals(void)
{
    const struct sigaction action = {.sa_handler = on_alarm};
    const struct itimerval often = {{0, 100}, {0, 100}};
    sigaction(SIGALRM, &action, nullptr);
    setitimer(ITIMER_REAL, &often, nullptr);
    while (signals < 50) {
        read_clock();
    }
    return steps_back == 0;
}

static bool renews_epochs(void)
{
    wtime_clock_info before;
    wtime_clock_info now;
    wtime_clock_query(&before);
    alarm(30);
    do {
        for (int i = 0; i < 1000; i++) {
            read_clock();
        }
        wtime_clock_query(&now);
    } while (now.uses_counter && now.epochs == before.epochs);
    return steps_back == 0;
}

static bool fork_while_another_thread_reads(void)
{
    pthread_t reader;
    pthread_create(&reader, nullptr, read_until_stopped, nullptr);
    const bool passed = in_child(renews_epochs);
    stop = true;
    pthread_join(reader, nullptr);
    return passed;
}

int main(void)
{
    int failed_signals = 0;
    int failed_forks = 0;
    for (int i = 0; i < 20; i++) {
        failed_signals += !in_child(read_under_signals);
        failed_forks += !in_child(fork_while_another_thread_reads);
    }
    tap_equal(failed_signals, 0, "signal handlers read the clock, in order");
    tap_equal(failed_forks, 0, "a forked child keeps the time and renews its epochs");
    return tap_done();
}
