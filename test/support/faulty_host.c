/* Preloaded on test hosts. Host 1 is sound. On the others:
 *
 *   TEST_DRIFT_PPM  even hosts run fast by this much, and odd ones slow by half of it
 *   TEST_DELAY_NS   every packet leaves this much later, which makes the delay asymmetric
 *   TEST_FAR_NS     likewise, but only between hosts 5 and 6
 *   TEST_NOISY_HOST is kept busy for 6 ms in every 20 that it runs, as by a daemon
 *
 * A test can also make its host's clock lose time, as a suspend does, through faulty_host_lost_ns.
 */
#include <arpa/inet.h>
#include <sched.h>
#include <signal.h>
#include <sys/uio.h>

#include "test/support/truth.h"

_Atomic int64_t faulty_host_lost_ns;

static double drift;
static int64_t delay_ns;
static int64_t far_ns;
static int host = -1;

static void read_settings(void)
{
    if (host < 0) {
        host = (int)test_setting("TEST_HOST");
        drift = test_setting("TEST_DRIFT_PPM") * (host == 1 ? 0 : host % 2 ? -0.5e-6 : 1e-6);
        delay_ns = host == 1 ? 0 : (int64_t)test_setting("TEST_DELAY_NS");
        far_ns = host == 5 || host == 6 ? (int64_t)test_setting("TEST_FAR_NS") : 0;
    }
}

/* With TEST_PIN, as with real hosts, no two ranks share a core. */
static __attribute__((constructor)) void pin(void)
{
    if (test_setting("TEST_PIN") > 0) {
        cpu_set_t core;
        CPU_ZERO(&core);
        CPU_SET((int)test_setting("TEST_HOST") - 1, &core);
        sched_setaffinity(0, sizeof core, &core);
    }
}

static void spin(int64_t length_ns)
{
    for (const int64_t end_ns = length_ns > 0 ? true_ns() + length_ns : 0;
         end_ns && true_ns() < end_ns;) {
    }
}

static void make_noise([[maybe_unused]] int number)
{
    spin(6000000);
}

static __attribute__((constructor)) void start_noise(void)
{
    if (test_setting("TEST_NOISY_HOST") > 0 &&
        test_setting("TEST_NOISY_HOST") == test_setting("TEST_HOST")) {
        /* Neither this timer nor this signal can end a program that the process goes on to become.
         */
        const struct itimerspec often = {.it_interval.tv_nsec = 20000000,
                                         .it_value.tv_nsec = 20000000};
        struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGURG};
        timer_t timer;
        true_ns(); /* so that the handler need not look the function up */
        sigaction(SIGURG, &(struct sigaction){.sa_handler = make_noise, .sa_flags = SA_RESTART},
                  nullptr);
        /* By CPU time: the hosts share cores, so noise made while asleep would hit another host. */
        timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &timer);
        timer_settime(timer, 0, &often, nullptr);
    }
}

static int leads_far(int file)
{
    struct sockaddr_in peer = {};
    socklen_t size = sizeof peer;
    return far_ns > 0 && getpeername(file, (struct sockaddr *)&peer, &size) == 0 &&
           peer.sin_family == AF_INET && (int)(ntohl(peer.sin_addr.s_addr) & 0xff) == 5 + 6 - host;
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    const int status = real_clock_gettime(clock, now);
    if (clock == CLOCK_MONOTONIC_RAW) {
        read_settings();
        int64_t ns = now->tv_sec * 1000000000 + now->tv_nsec;
        ns += (int64_t)((double)ns * drift) - faulty_host_lost_ns;
        *now = (struct timespec){ns / 1000000000, ns % 1000000000};
    }
    return status;
}

/* Open MPI's TCP transport sends with this. */
ssize_t writev(int file, const struct iovec *parts, int count)
{
    static ssize_t (*real)(int, const struct iovec *, int);
    if (real == nullptr) {
        void *address = dlsym(RTLD_NEXT, "writev");
        memcpy(&real, &address, sizeof real);
    }
    read_settings();
    spin(leads_far(file) ? far_ns : delay_ns);
    return real(file, parts, count);
}
