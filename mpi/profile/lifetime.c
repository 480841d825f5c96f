#include "mpi/profile/lifetime.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static wtime_stopwatch watch;
static bool is_running;
static int64_t starved_ns;
static int64_t starved_before_ns;

/* The time spent waiting on a run queue, which is the second number in schedstat; -1 if the kernel
 * keeps none. */
static int64_t read_starved_ns(void)
{
    const int saved_errno = errno;
    char text[96] = "";
    const int file = open("/proc/self/schedstat", O_RDONLY | O_CLOEXEC);
    const bool has_text = file >= 0 && read(file, text, sizeof text - 1) > 0;
    if (file >= 0) {
        close(file);
    }
    errno = saved_errno;
    const char *digit = has_text ? strchr(text, ' ') : nullptr;
    int64_t ns = digit != nullptr ? 0 : -1;
    while (digit != nullptr && *++digit >= '0' && *digit <= '9') {
        ns = 10 * ns + (*digit - '0');
    }
    return ns;
}

void profile_lifetime_start(void)
{
    starved_before_ns = read_starved_ns();
    is_running = true;
    wtime_usage_start(&watch, WTIME_PROCESS);
}

static int64_t starved_so_far_ns(void)
{
    const int64_t now_ns = is_running ? read_starved_ns() : starved_before_ns;
    return starved_ns >= 0 && starved_before_ns >= 0 && now_ns >= 0
               ? starved_ns + now_ns - starved_before_ns
               : -1;
}

void profile_lifetime_stop(void)
{
    wtime_usage_stop(&watch, nullptr);
    starved_ns = starved_so_far_ns();
    is_running = false;
}

struct profile_lifetime profile_lifetime_so_far(void)
{
    wtime_stopwatch copy = watch;
    wtime_usage_stop(&copy, nullptr);
    return (struct profile_lifetime){.usage = copy.total, .starved_ns = starved_so_far_ns()};
}
