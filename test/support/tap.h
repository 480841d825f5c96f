/* TAP output, and the few helpers that most tests want. */
#ifndef TEST_SUPPORT_TAP_H
#define TEST_SUPPORT_TAP_H

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include "opal/base/compiler.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>

/* The TAP driver does not take CRLF. */
static __attribute__((constructor)) void tap_use_plain_newlines(void)
{
    _setmode(_fileno(stdout), _O_BINARY);
}
#endif

static int tap_count;
static int tap_failures;

static inline OPAL_PRINTF(2, 3) bool tap_check(bool passed, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("%sok %d - ", passed ? "" : "not ", ++tap_count);
    vprintf(format, arguments);
    putchar('\n');
    fflush(stdout);
    va_end(arguments);
    tap_failures += !passed;
    return passed;
}

static inline bool tap_equal(int64_t got, int64_t wanted, const char *what)
{
    if (got != wanted) {
        printf("# got %lld, wanted %lld\n", (long long)got, (long long)wanted);
    }
    return tap_check(got == wanted, "%s", what);
}

static inline bool tap_within(double got, double lowest, double highest, const char *what)
{
    printf("# %.9g, wanted from %.9g to %.9g\n", got, lowest, highest);
    return tap_check(got >= lowest && got <= highest, "%s", what);
}

static inline void tap_skip(const char *what, const char *why)
{
    printf("ok %d - %s # SKIP %s\n", ++tap_count, what, why);
}

static inline int tap_done(void)
{
    printf("1..%d\n", tap_count);
    return tap_failures > 0;
}

#endif
