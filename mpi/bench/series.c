#include "mpi/bench/series.h"

#include <stdlib.h>
#include <string.h>

#include "opal/base/arithmetic.h"
#include "tools/base/memory.h"
#include "tools/command/command.h"

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t\r")] == '\0';
}

static int refuse(const struct bench_series_rules *rules, const char *text)
{
    return command_misuse("%s takes values such as %s, not '%s'", rules->option, rules->example,
                          text);
}

bool bench_series_has(const struct bench_series *series, int64_t value)
{
    for (size_t i = 0; i < series->count; i++) {
        if (series->values[i] == value) {
            return true;
        }
    }
    return false;
}

bool bench_series_add(struct bench_series *series, int64_t value)
{
    if (!bench_series_has(series, value) && series->count < BENCH_MOST_ITEMS) {
        series->values[series->count++] = value;
    }
    return bench_series_has(series, value);
}

void bench_series_double(struct bench_series *series, int64_t smallest, int64_t largest)
{
    *series = (struct bench_series){};
    for (int64_t value = smallest; value <= largest; value = OPAL_MAX(2 * value, 1)) {
        bench_series_add(series, value);
    }
}

static int parse_range(struct bench_series *series, const struct bench_series_rules *rules,
                       const char *from, const char *to)
{
    int64_t smallest = rules->smallest;
    int64_t largest = rules->largest;
    if (!is_blank(from) && !rules->parse(from, &smallest)) {
        return refuse(rules, from);
    }
    if (!is_blank(to) && !rules->parse(to, &largest)) {
        return refuse(rules, to);
    }
    /* A default for one end is moved if it would cross the end that was typed. */
    smallest = is_blank(from) ? OPAL_MIN(smallest, largest) : smallest;
    largest = is_blank(to) ? OPAL_MAX(smallest, largest) : largest;
    if (smallest > largest) {
        return command_misuse("%s %s:%s runs backwards", rules->option, from, to);
    }
    bench_series_double(series, smallest, largest);
    return COMMAND_CONTINUE;
}

static int parse_list(struct bench_series *series, const struct bench_series_rules *rules,
                      char *text)
{
    *series = (struct bench_series){.is_listed = true};
    for (const char *item = strtok(text, ","); item != nullptr; item = strtok(nullptr, ",")) {
        int64_t value = 0;
        const char *digits = item + strspn(item, " ");
        /* Refuses a leading zero: "1,024" is probably one number, not a list. */
        if (!rules->parse(item, &value) ||
            (digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9')) {
            return refuse(rules, item);
        }
        if (!bench_series_add(series, value)) {
            return command_misuse("%s takes at most %d values", rules->option, BENCH_MOST_ITEMS);
        }
    }
    return series->count > 0 ? COMMAND_CONTINUE : refuse(rules, "");
}

int bench_series_parse(struct bench_series *series, const struct bench_series_rules *rules,
                       const char *value)
{
    char *text = memory_copy_text(value);
    char *colon = strchr(text, ':');
    int status = COMMAND_CONTINUE;
    if (colon != nullptr) {
        *colon = '\0';
        status = parse_range(series, rules, text, colon + 1);
    } else if (rules->lone_is_list || strchr(text, ',') != nullptr || is_blank(text)) {
        status = parse_list(series, rules, text);
    } else {
        status = parse_range(series, rules, "", text);
    }
    free(text);
    return status;
}
