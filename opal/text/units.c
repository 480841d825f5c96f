#include "opal/text/units.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include "opal/base/compiler.h"

static constexpr double LARGEST_WHOLE = 9e18;

/* printf writes the decimal mark of whatever locale the program has set. */
static struct opal_number with_point(struct opal_number number, const char *suffix)
{
    char *mark = number.text + strspn(number.text, "-0123456789");
    const size_t mark_length = strcspn(mark, "0123456789e");
    if (mark_length > 0) {
        memmove(mark + 1, mark + mark_length, strlen(mark + mark_length) + 1);
        *mark = '.';
    }
    const size_t length = strlen(number.text);
    snprintf(number.text + length, sizeof number.text - length, "%s", suffix);
    return number;
}

static double magnitude(double value)
{
    return value < 0 ? -value : value;
}

static struct opal_number rounded(double value, int decimals, const char *suffix)
{
    struct opal_number number;
    if (magnitude(value) < LARGEST_WHOLE) {
        snprintf(number.text, sizeof number.text, "%.*f", decimals, value);
    } else {
        snprintf(number.text, sizeof number.text, "%.3g", value);
    }
    return with_point(number, suffix);
}

static struct opal_number three_digits(double value, const char *suffix)
{
    const double size = magnitude(value);
    return rounded(value, size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2, suffix);
}

static bool is_whole(double value)
{
    return magnitude(value) < LARGEST_WHOLE && value == (double)(int64_t)value;
}

static struct opal_number readable_seconds(double seconds)
{
    static const char *const suffixes[] = {" s", " ms", " us", " ns"};
    size_t step = 0;
    if (seconds == 0) {
        return rounded(0, 0, "");
    }
    for (; magnitude(seconds) < 0.9995 && step + 1 < OPAL_COUNT_OF(suffixes); step++) {
        seconds *= 1000;
    }
    return three_digits(seconds, suffixes[step]);
}

static struct opal_number readable_bytes(double bytes)
{
    static const char *const suffixes[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB"};
    size_t step = 0;
    for (; bytes >= 1024 && step + 1 < OPAL_COUNT_OF(suffixes); step++) {
        bytes /= 1024;
    }
    return is_whole(bytes) ? rounded(bytes, 0, suffixes[step])
                           : three_digits(bytes, suffixes[step]);
}

struct opal_number opal_readable(double value, enum opal_unit unit)
{
    if (!isfinite(value)) {
        return (struct opal_number){"-"};
    }
    switch (unit) {
    case OPAL_SECONDS:
        return readable_seconds(value);
    case OPAL_BYTES:
        return readable_bytes(value);
    case OPAL_HERTZ:
        return value >= 1e9 ? rounded(value / 1e9, 3, " GHz") : rounded(value / 1e6, 1, " MHz");
    case OPAL_SHARE:
        return rounded(value * 100, 1, "%");
    case OPAL_PLAIN:
        return rounded(value, 3, "");
    case OPAL_RATE:
        return three_digits(value, "");
    default:
        return opal_exact(value);
    }
}

struct opal_number opal_exact(double value)
{
    struct opal_number number = {""};
    if (is_whole(value)) {
        return rounded(value, 0, "");
    }
    if (isfinite(value)) {
        snprintf(number.text, sizeof number.text, "%.12g", value);
    }
    return with_point(number, "");
}
