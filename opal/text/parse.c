#include "opal/text/parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"

struct suffix {
    const char *text;
    double factor;
};

/* strtod follows the locale, and the command never sets one. */
static bool parse(const char *text, const struct suffix *suffixes, double *value)
{
    text += strspn(text, SPACES);
    char *end = nullptr;
    const double number = strtod(text, &end);
    /* No sign, hexadecimal, infinity or not-a-number. */
    if (end == text || *text == '-' || strspn(text, "0123456789.eE+-") < (size_t)(end - text)) {
        return false;
    }
    const char *unit = end + strspn(end, SPACES);
    const size_t length = strcspn(unit, SPACES);
    if (unit[length + strspn(unit + length, SPACES)] != '\0') {
        return false;
    }
    for (; suffixes->text != nullptr; suffixes++) {
        if (strlen(suffixes->text) == length && strncasecmp(unit, suffixes->text, length) == 0) {
            *value = number * suffixes->factor;
            return isfinite(*value);
        }
    }
    return false;
}

static bool parse_whole(const char *text, const struct suffix *suffixes, int64_t *whole)
{
    double value = 0;
    if (!parse(text, suffixes, &value) || value != floor(value) || value > 0x1p53) {
        return false;
    }
    *whole = (int64_t)value;
    return true;
}

bool opal_parse_count(const char *text, int64_t *count)
{
    static const struct suffix suffixes[] = {{"", 1}, {nullptr, 0}};
    return parse_whole(text, suffixes, count);
}

bool opal_parse_bytes(const char *text, int64_t *bytes)
{
    static const struct suffix suffixes[] = {
        {"", 1},         {"B", 1},       {"k", 0x1p10},   {"kB", 0x1p10},  {"KiB", 0x1p10},
        {"M", 0x1p20},   {"MB", 0x1p20}, {"MiB", 0x1p20}, {"G", 0x1p30},   {"GB", 0x1p30},
        {"GiB", 0x1p30}, {"T", 0x1p40},  {"TB", 0x1p40},  {"TiB", 0x1p40}, {nullptr, 0}};
    return parse_whole(text, suffixes, bytes);
}

bool opal_parse_seconds(const char *text, double *seconds)
{
    /* The micro sign and the Greek mu look alike. */
    static const struct suffix suffixes[] = {
        {"ns", 1e-9},   {"us", 1e-6}, {"\xc2\xb5s", 1e-6}, {"\xce\xbcs", 1e-6},
        {"usec", 1e-6}, {"ms", 1e-3}, {"msec", 1e-3},      {"s", 1},
        {"sec", 1},     {"min", 60},  {"h", 3600},         {nullptr, 0}};
    int64_t count = 0;
    *seconds = 0;
    return parse(text, suffixes, seconds) || (opal_parse_count(text, &count) && count == 0);
}

bool opal_parse_megabytes_per_s(const char *text, double *rate)
{
    static const struct suffix suffixes[] = {{"", 1},           {"MB/s", 1},     {"GB/s", 1e3},
                                             {"Mbit/s", 0.125}, {"Gbit/s", 125}, {"Mbps", 0.125},
                                             {"Gbps", 125},     {nullptr, 0}};
    /* Gb/s is in bits to some, and a slip to others. */
    return strstr(text, "b/s") == nullptr && parse(text, suffixes, rate);
}

bool opal_parse_percent(const char *text, double *share)
{
    static const struct suffix suffixes[] = {{"%", 0.01}, {nullptr, 0}};
    int64_t whole = 0;
    const bool is_whole = opal_parse_count(text, &whole);
    *share = (double)whole * 0.01;
    return is_whole || parse(text, suffixes, share);
}
