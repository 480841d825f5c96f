#include "mpi/bench/options.h"

#include <stdlib.h>
#include <string.h>

#include "mpi/bench/collectives.h"
#include "opal/base/arithmetic.h"
#include "opal/text/parse.h"
#include "tools/base/memory.h"
#include "tools/command/files.h"
#include "tools/command/options.h"

enum {
    DEFAULT_SMALLEST = 1,
    DEFAULT_LARGEST = 1 << 20,
};
#define DEFAULT_BUDGET_S 0.02

struct series {
    const char *option;
    const char *example;
    bool (*parse)(const char *text, int64_t *value);
    int64_t smallest; /* where MIN or MAX is left out */
    int64_t largest;
    int64_t *values;
    size_t *count;
};

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t\r")] == '\0';
}

static int refuse_series(const struct series *series, const char *text)
{
    return command_misuse("%s takes values such as %s, not '%s'", series->option, series->example,
                          text);
}

static void double_through(const struct series *series, int64_t smallest, int64_t largest)
{
    *series->count = 0;
    for (int64_t value = smallest; value <= largest; value = OPAL_MAX(2 * value, 1)) {
        series->values[(*series->count)++] = value;
    }
}

static int parse_range(const struct series *series, const char *from, const char *to)
{
    int64_t smallest = series->smallest;
    int64_t largest = series->largest;
    if (!is_blank(from) && !series->parse(from, &smallest)) {
        return refuse_series(series, from);
    }
    if (!is_blank(to) && !series->parse(to, &largest)) {
        return refuse_series(series, to);
    }
    /* An end that was left out gives way to the one that was typed. */
    smallest = is_blank(from) ? OPAL_MIN(smallest, largest) : smallest;
    largest = is_blank(to) ? OPAL_MAX(smallest, largest) : largest;
    if (smallest > largest) {
        return command_misuse("%s %s:%s runs backwards", series->option, from, to);
    }
    double_through(series, smallest, largest);
    return COMMAND_CONTINUE;
}

static int parse_list(const struct series *series, char *text)
{
    *series->count = 0;
    for (const char *item = strtok(text, ","); item != NULL; item = strtok(NULL, ",")) {
        int64_t value = 0;
        const char *digits = item + strspn(item, " ");
        /* "1,024" is someone's thousand, not a list. */
        if (!series->parse(item, &value) ||
            (digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9')) {
            return refuse_series(series, item);
        }
        size_t place = 0;
        while (place < *series->count && series->values[place] != value) {
            place++;
        }
        if (place == BENCH_MOST_ITEMS) {
            return command_misuse("%s takes at most %d values", series->option, BENCH_MOST_ITEMS);
        }
        series->values[place] = value;
        *series->count += place == *series->count;
    }
    return *series->count > 0 ? COMMAND_CONTINUE : refuse_series(series, "");
}

/* MIN:MAX doubles; A,B,C is taken as it is; a lone value is a list, or else a MAX. */
static int parse_series(const struct series *series, const char *value, bool lone_is_list)
{
    char *text = memory_copy_text(value);
    char *colon = strchr(text, ':');
    int status = COMMAND_CONTINUE;
    if (colon != NULL) {
        *colon = '\0';
        status = parse_range(series, text, colon + 1);
    } else if (lone_is_list || strchr(text, ',') != NULL || is_blank(text)) {
        status = parse_list(series, text);
    } else {
        status = parse_range(series, "", text);
    }
    free(text);
    return status;
}

static struct series sizes_of(struct bench_settings *settings)
{
    return (struct series){"-m",
                           "4096, 4k, 8:1MiB or 8,64,4k",
                           opal_parse_bytes,
                           DEFAULT_SMALLEST,
                           DEFAULT_LARGEST,
                           settings->sizes,
                           &settings->size_count};
}

static int parse_delay(const char *value, struct bench_settings *settings)
{
    char *text = memory_copy_text(value);
    char *colon = strchr(text, ':');
    if (colon != NULL) {
        *colon = '\0';
    }
    const bool is_valid = colon != NULL && opal_parse_count(text, &settings->late_rank) &&
                          opal_parse_seconds(colon + 1, &settings->delay_s);
    free(text);
    return command_accept(is_valid, "--delay", "a rank and a time, such as 1:200us", value);
}

struct parsing {
    struct bench_settings *settings;
    int world_size;
};

static int take_option(int option, const char *value, void *data)
{
    const struct parsing *parsing = data;
    struct bench_settings *settings = parsing->settings;
    wtime_measure_options *sampling = &settings->sampling;
    const struct series sizes = sizes_of(settings);
    const struct series ranks = {
        "--ranks",           "4, 2:64 or 2,3,8",    opal_parse_count,           2,
        parsing->world_size, settings->rank_counts, &settings->rank_count_count};
    switch (option) {
    case 'm':
        settings->sizes_are_listed = strchr(value, ',') != NULL;
        return parse_series(&sizes, value, false);
    case 'n':
        return parse_series(&ranks, value, true);
    case 'i':
        return command_parse_count("-i", value, 1, WTIME_MEASURE_MAX_SAMPLES, &sampling->samples);
    case 'x':
        return command_parse_count("-x", value, 0, WTIME_MEASURE_MAX_SAMPLES, &sampling->warmups);
    case 'r':
        return command_parse_count("--root", value, 0, parsing->world_size - 1, &settings->root);
    case 't':
        return command_accept(opal_parse_seconds(value, &sampling->budget_s), "--time",
                              "a time with its unit, such as 50ms", value);
    case 'p':
        return command_parse_percent("--precision", value, &sampling->precision);
    case 'T':
        return command_accept(bench_find_type(value, &settings->type), "--datatype",
                              "byte, char, int, long, float or double", value);
    case 'O':
        return command_accept(bench_find_reduction(value, &settings->reduction), "--op",
                              "sum, prod, min, max, band, bor or bxor", value);
    case 'd':
        return parse_delay(value, settings);
    case 'f':
        settings->has_format = true;
        return command_parse_format(value, "table, csv or json", &settings->format);
    case 'o':
        settings->output = settings->path;
        return command_take_output(value, settings->path);
    case 'l':
        settings->label = value;
        return command_parse_label(value);
    case 'q':
        settings->is_quiet = true;
        return COMMAND_CONTINUE;
    case 'M':
        return COMMAND_CONTINUE; /* it has picked this program */
    default:
        *(option == 'c' ? &settings->checks : &settings->is_cold) = true;
        return COMMAND_CONTINUE;
    }
}

static int check_ranks(const struct bench_settings *settings, int world_size)
{
    for (size_t i = 0; i < settings->rank_count_count; i++) {
        const long long ranks = settings->rank_counts[i];
        if (ranks < 1 || ranks > world_size) {
            return command_misuse("--ranks asks for %lld, but the job has %d", ranks, world_size);
        }
        if (settings->root >= ranks || settings->late_rank >= ranks) {
            return command_misuse("%s names a rank that %lld ranks do not have",
                                  settings->root >= ranks ? "--root" : "--delay", ranks);
        }
    }
    return COMMAND_CONTINUE;
}

static int check_choice(const struct bench_settings *settings, const struct bench_choice *choice,
                        int world_size)
{
    const unsigned flow = choice->collective->flow;
    const struct bench_type type = bench_type_for(settings, flow);
    if ((flow & BENCH_ROUND_TRIP) && (world_size < 2 || settings->late_rank >= 0)) {
        return command_misuse("pingpong needs two ranks, and takes no --delay");
    }
    const bool is_bitwise = settings->reduction.kind >= BENCH_BAND;
    if ((flow & BENCH_REDUCES) &&
        (type.kind == BENCH_BYTE || (is_bitwise && type.kind >= BENCH_FLOAT))) {
        return command_misuse("%s cannot take the %s of %s values", choice->name,
                              settings->reduction.name, type.name);
    }
    /* A sweep passes over the sizes that do not fit the type; a list has asked for each. */
    size_t fitting = 0;
    for (size_t i = 0; i < settings->size_count; i++) {
        fitting += settings->sizes[i] % type.size == 0;
    }
    if ((flow & BENCH_MOVES) && fitting < (settings->sizes_are_listed ? settings->size_count : 1)) {
        return command_misuse("%s needs sizes that are multiples of %d bytes, the size of a %s",
                              choice->name, type.size, type.name);
    }
    return COMMAND_CONTINUE;
}

static int choose_operands(char **operands, struct bench_settings *settings)
{
    int status = COMMAND_CONTINUE;
    for (; *operands != NULL && status == COMMAND_CONTINUE; operands++) {
        char *names = memory_copy_text(*operands);
        for (const char *name = strtok(names, ", "); name != NULL && status == COMMAND_CONTINUE;
             name = strtok(NULL, ", ")) {
            status = bench_choose(settings, name);
        }
        free(names);
    }
    return status == COMMAND_CONTINUE && settings->choice_count == 0
               ? bench_choose(settings, "blocking")
               : status;
}

int bench_parse(int argc, char **argv, int world_size, struct bench_settings *settings)
{
    static const struct option words[] = {{"message-size", required_argument, NULL, 'm'},
                                          {"iterations", required_argument, NULL, 'i'},
                                          {"warmup", required_argument, NULL, 'x'},
                                          {"validation", no_argument, NULL, 'c'},
                                          {"check", no_argument, NULL, 'c'},
                                          {"time", required_argument, NULL, 't'},
                                          {"precision", required_argument, NULL, 'p'},
                                          {"datatype", required_argument, NULL, 'T'},
                                          {"op", required_argument, NULL, 'O'},
                                          {"root", required_argument, NULL, 'r'},
                                          {"cold", no_argument, NULL, 'C'},
                                          {"delay", required_argument, NULL, 'd'},
                                          {"ranks", required_argument, NULL, 'n'},
                                          {"format", required_argument, NULL, 'f'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"label", required_argument, NULL, 'l'},
                                          {"quiet", no_argument, NULL, 'q'},
                                          {"mpi", required_argument, NULL, 'M'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    static const struct command_options options = {":m:i:x:cT:o:qh", words, take_option};
    *settings = (struct bench_settings){.rank_counts = {world_size},
                                        .rank_count_count = 1,
                                        .sampling = wtime_measure_defaults(),
                                        .late_rank = -1};
    settings->sampling.budget_s = DEFAULT_BUDGET_S;
    const struct series sizes = sizes_of(settings);
    double_through(&sizes, DEFAULT_SMALLEST, DEFAULT_LARGEST);
    bench_find_reduction("sum", &settings->reduction);

    struct parsing parsing = {settings, world_size};
    int status = command_parse(argc, argv, &options, &parsing);
    status = status == COMMAND_CONTINUE ? choose_operands(argv + optind, settings) : status;
    status = status == COMMAND_CONTINUE ? check_ranks(settings, world_size) : status;
    for (size_t i = 0; i < settings->choice_count && status == COMMAND_CONTINUE; i++) {
        status = check_choice(settings, &settings->choices[i], world_size);
    }
    if (status == COMMAND_CONTINUE && settings->checks && settings->is_cold) {
        return command_misuse(
            "-c writes the buffers just before each call, so they cannot be --cold");
    }
    if (status == COMMAND_CONTINUE && !settings->has_format && settings->output != NULL) {
        /* The table is shown anyway, so a file gets what can be read back. */
        settings->format =
            strcmp(settings->output, "-") != 0 ? OPAL_FORMAT_JSON : OPAL_FORMAT_TABLE;
        status = command_format_of(settings->output, "csv or json", &settings->format);
    }
    return status;
}
