/* Numbers and names as text, and values as people type them. */
#include <locale.h>
#include <math.h>
#include <string.h>

#include "opal/text/escape.h"
#include "opal/text/parse.h"
#include "opal/text/units.h"
#include "test/support/tap.h"

static bool numbers_read_right(void)
{
    static const struct {
        double value;
        enum opal_unit unit;
        const char *text;
    } cases[] = {
        {0, OPAL_SECONDS, "0"},
        {3.2e-9, OPAL_SECONDS, "3.20 ns"},
        {999.4e-9, OPAL_SECONDS, "999 ns"},
        {999.6e-9, OPAL_SECONDS, "1.00 us"},
        {-0.0123, OPAL_SECONDS, "-12.3 ms"},
        {86400, OPAL_SECONDS, "86400 s"},
        {4096, OPAL_BYTES, "4 KiB"},
        {1536, OPAL_BYTES, "1.50 KiB"},
        {5368709120, OPAL_BYTES, "5 GiB"},
        {0.1234, OPAL_SHARE, "12.3%"},
        {2445e6, OPAL_HERTZ, "2.445 GHz"},
        {NAN, OPAL_SECONDS, "-"},
        {9007199254740992, OPAL_COUNT, "9007199254740992"},
        {1.25, OPAL_COUNT, "1.25"},
    };
    bool right = true;
    for (size_t i = 0; i < OPAL_COUNT_OF(cases); i++) {
        const struct opal_number number = opal_readable(cases[i].value, cases[i].unit);
        if (strcmp(number.text, cases[i].text) != 0) {
            printf("# got %s, wanted %s\n", number.text, cases[i].text);
            right = false;
        }
    }
    return right;
}

static void check_escape(const char *text, enum opal_format format, const char *wanted,
                         const char *what)
{
    char got[256] = "";
    while (*text != '\0') {
        const struct opal_escaped next = opal_escape_next(&text, format);
        memcpy(got + strlen(got), next.text, strlen(next.text) + 1);
    }
    tap_check(strcmp(got, wanted) == 0, "%s", what);
}

static void check_typed_values(void)
{
    static const char *const sizes[] = {"4096", "4k",        "4K",    "4KiB",    "4 kib",
                                        "4kB",  " 4096\r\n", "4096B", "4.096e3", "+4k"};
    static const char *const times[] = {"1500us",  "1.5ms",         "1.5 MS",
                                        "0.0015s", "1500\xc2\xb5s", "1.5e6ns"};
    static const char *const wrong[] = {"",    "k",   "-4",  "4x",   "4 k k", "0x10",
                                        "1.5", "inf", "nan", "1e99", "4,096"};
    int misread = 0;
    int64_t bytes = 0;
    double value = 0;
    for (size_t i = 0; i < OPAL_COUNT_OF(sizes); i++) {
        misread += !opal_parse_bytes(sizes[i], &bytes) || bytes != 4096;
    }
    misread += !opal_parse_bytes("5G", &bytes) || bytes != INT64_C(5) << 30;
    tap_equal(misread, 0, "sizes, however they are typed");
    for (size_t i = 0; i < OPAL_COUNT_OF(times); i++) {
        misread += !opal_parse_seconds(times[i], &value) || fabs(value - 1.5e-3) > 1e-15;
    }
    tap_equal(misread, 0, "times, however they are typed");
    for (size_t i = 0; i < OPAL_COUNT_OF(wrong); i++) {
        misread += opal_parse_bytes(wrong[i], &bytes) || opal_parse_seconds(wrong[i], &value);
    }
    tap_equal(misread, 0, "and nothing else");
}

int main(int argc, char **argv)
{
    tap_check(numbers_read_right(), "numbers get readable units");
    check_typed_values();
    check_escape("<a b='\"'>&", OPAL_FORMAT_HTML, "&lt;a b=&#39;&quot;&#39;&gt;&amp;",
                 "HTML stays text");
    check_escape("\"\\\n\xff", OPAL_FORMAT_JSON, "\\\"\\\\\\u000a\\\\xff", "JSON stays text");
    check_escape("\x1b[2J\n\xc2\x9b", OPAL_FORMAT_TABLE, "\\x1b[2J\\n\\x9b",
                 "a terminal gets no control characters");
    check_escape("\xc3\xa9\xf0\x9f\x95\x90\xed\xa0\x80\xc0\xaf\xe2\x82", OPAL_FORMAT_UTF8,
                 "\xc3\xa9\xf0\x9f\x95\x90\\xed\\xa0\\x80\\xc0\\xaf\\xe2\\x82",
                 "UTF-8 is kept, and other bytes are spelled out");
    /* locale.sh makes such a locale, and names it. */
    if (argc > 1) {
        tap_check(setlocale(LC_ALL, argv[1]) != nullptr && *localeconv()->decimal_point == ',' &&
                      numbers_read_right(),
                  "a decimal comma changes nothing");
    }
    return tap_done();
}
