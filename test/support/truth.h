/* The time that all test hosts agree on: the kernel's raw clock, less the host's offset. */
#ifndef TEST_SUPPORT_TRUTH_H
#define TEST_SUPPORT_TRUTH_H

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static inline double test_setting(const char *name)
{
    const char *text = getenv(name);
    return text != nullptr ? strtod(text, nullptr) : 0;
}

/* The C library's own, past faulty_host.c. */
static inline int real_clock_gettime(clockid_t clock, struct timespec *now)
{
    static int (*real)(clockid_t, struct timespec *);
    if (real == nullptr) {
        void *address = dlsym(dlopen("libc.so.6", RTLD_LAZY), "clock_gettime");
        memcpy(&real, &address, sizeof real);
    }
    return real(clock, now);
}

static inline int64_t true_ns(void)
{
    static int64_t offset_s = -1;
    if (offset_s < 0) {
        offset_s = (int64_t)test_setting("TEST_OFFSET_S");
    }
    struct timespec now;
    real_clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (now.tv_sec - offset_s) * 1000000000 + now.tv_nsec;
}

#endif
