#include "mpi/bench/options.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "mpi/bench/dialects.h"
#include "mpi/bench/names.h"
#include "mpi/bench/validity.h"
#include "opal/base/arithmetic.h"
#include "opal/text/parse.h"
#include "tools/base/memory.h"
#include "tools/command/files.h"
#include "tools/command/options.h"

enum {
    DEFAULT_SMALLEST = 1,
    DEFAULT_LARGEST = 1 << 20,
    OSU_LARGEST_BETWEEN_PAIRS = 1 << 22,
    DEFAULT_WINDOW = 64,
    DEFAULT_DIMENSIONS = 3,
};
static constexpr double DEFAULT_BUDGET_S = 0.02;

void bench_set_defaults(struct bench_settings *settings, int world_size)
{
    *settings = (struct bench_settings){.world_size = world_size,
                                        .rank_counts = {.values = {world_size}, .count = 1},
                                        .sampling = wtime_measure_defaults(),
                                        .groups = 1,
                                        .window = DEFAULT_WINDOW,
                                        .dimensions = DEFAULT_DIMENSIONS,
                                        .late_rank = -1};
    settings->sampling.budget_s = DEFAULT_BUDGET_S;
    bench_series_double(&settings->sizes, DEFAULT_SMALLEST, DEFAULT_LARGEST);
    bench_find_reduction("sum", &settings->reduction);
}

static int parse_delay(const char *value, struct bench_settings *settings)
{
    char *text = memory_copy_text(value);
    char *colon = strchr(text, ':');
    if (colon != nullptr) {
        *colon = '\0';
    }
    const bool is_valid = colon != nullptr && opal_parse_count(text, &settings->late_rank) &&
                          opal_parse_seconds(colon + 1, &settings->delay_s);
    free(text);
    return command_accept(is_valid, "--delay", "a rank and a time, such as 1:200us", value);
}

static int parse_sizes(const char *value, int64_t usual_largest, struct bench_settings *settings)
{
    const struct bench_series_rules rules = {.option = "-m",
                                             .example = "4096, 4k, 8:1MiB or 8,64,4k",
                                             .parse = opal_parse_bytes,
                                             .smallest = DEFAULT_SMALLEST,
                                             .largest = usual_largest};
    return bench_series_parse(&settings->sizes, &rules, value);
}

static int parse_counts(const char *option, const char *value, int64_t smallest, int64_t largest,
                        struct bench_series *counts)
{
    const struct bench_series_rules rules = {.option = option,
                                             .example = "4, 2:64, 2,3,8 or all",
                                             .parse = opal_parse_count,
                                             .smallest = smallest,
                                             .largest = largest,
                                             .lone_is_list = true};
    if (strcasecmp(value, "all") == 0) {
        *counts = (struct bench_series){.values = {largest}, .count = 1};
        return COMMAND_CONTINUE;
    }
    return bench_series_parse(counts, &rules, value);
}

/* OSU's -k has "fixed:" before a rank. */
static int parse_root(const char *value, struct bench_settings *settings)
{
    settings->rotates = strcasecmp(value, "rotate") == 0;
    settings->root = 0;
    value += strncasecmp(value, "fixed:", 6) == 0 ? 6 : 0;
    return settings->rotates
               ? COMMAND_CONTINUE
               : command_parse_count("--root", value, 0, settings->world_size - 1, &settings->root);
}

static int parse_format(const char *value, struct bench_settings *settings)
{
    settings->has_format = true;
    settings->prints_osu = strcasecmp(value, "osu") == 0;
    return command_parse_format(settings->prints_osu ? "table" : value, "table, csv, json or osu",
                                &settings->format);
}

static int parse_percentiles(const char *value, struct osu_columns *columns)
{
    columns->tail_count = 0;
    for (const char *next = value; columns->tail_count < OSU_TAILS; next += 3) {
        size_t tail = 0;
        while (tail < OSU_TAILS && strncmp(next, osu_tails[tail], 2) != 0) {
            tail++;
        }
        if (tail == OSU_TAILS || (next[2] != ',' && next[2] != '\0')) {
            break;
        }
        columns->tails[columns->tail_count++] = tail;
        if (next[2] == '\0') {
            return COMMAND_CONTINUE;
        }
    }
    return command_accept(false, "-z", "any of 50,90,99", value);
}

static int take_output_option(int option, const char *value, struct bench_settings *settings)
{
    switch (option) {
    case BENCH_FORMAT:
        return parse_format(value, settings);
    case 'o':
        settings->output = settings->path;
        return command_take_output(value, settings->path);
    case BENCH_LABEL:
        settings->label = value;
        return command_parse_label(value);
    case 'R':
        settings->osu.hides_rate = strcmp(value, "0") == 0;
        return command_accept(settings->osu.hides_rate || strcmp(value, "1") == 0, "-R", "0 or 1",
                              value);
    case 'f':
        settings->osu.is_full = true;
        break;
    case 'z':
        return parse_percentiles(value != nullptr ? value : "50,90,99", &settings->osu);
    case BENCH_HISTOGRAM:
        settings->shows_histograms = true;
        break;
    case 'q':
        settings->is_quiet = true;
        break;
    case BENCH_MPI:
        break; /* --mpi has been used already, to choose this program */
    default:
        return dialect_take_osu_flag(option, value);
    }
    return COMMAND_CONTINUE;
}

static int take_call_option(int option, const char *value, struct bench_settings *settings)
{
    switch (option) {
    case 'T':
        return command_accept(bench_find_type(value, &settings->type), "--datatype",
                              "byte, char, int, long, float or double", value);
    case BENCH_OP:
        return command_accept(bench_find_reduction(value, &settings->reduction), "--op",
                              "sum, prod, min, max, band, bor or bxor", value);
    case 'k':
    case BENCH_ROOT:
        return parse_root(value, settings);
    case BENCH_DELAY:
        return parse_delay(value, settings);
    case BENCH_GROUPS:
        return command_parse_count("--groups", value, 1, settings->world_size, &settings->groups);
    case 'W':
        return command_parse_count("--window", value, 1, BENCH_MOST_MESSAGES, &settings->window);
    case BENCH_DIMS:
        return command_parse_count("--dims", value, 1, BENCH_MOST_DIMENSIONS,
                                   &settings->dimensions);
    case 'l':
        settings->is_in_place = true;
        return COMMAND_CONTINUE;
    case 'c':
        settings->checks = true;
        return COMMAND_CONTINUE;
    case BENCH_COLD:
        settings->is_cold = true;
        return COMMAND_CONTINUE;
    default:
        return take_output_option(option, value, settings);
    }
}

int bench_take_option(int option, const char *value, struct bench_settings *settings)
{
    wtime_measure_options *sampling = &settings->sampling;
    int64_t bytes = 0;
    switch (option) {
    case 'm':
        settings->has_sizes = true;
        return parse_sizes(value, DEFAULT_LARGEST, settings);
    case 'M': {
        const bool is_valid = opal_parse_bytes(value, &bytes) && bytes > 0;
        settings->limit_bytes = (double)bytes;
        return command_accept(is_valid, "-M", "the most bytes for a rank's buffer, such as 512M",
                              value);
    }
    case BENCH_RANKS:
        return parse_counts("--ranks", value, 2, settings->world_size, &settings->rank_counts);
    case 'p':
        return parse_counts("--pairs", value, 1, settings->world_size / 2, &settings->pair_counts);
    case 'i':
        return command_parse_count("-i", value, 1, WTIME_MEASURE_MAX_SAMPLES, &sampling->samples);
    case 'x':
        return command_parse_count("-x", value, 0, WTIME_MEASURE_MAX_SAMPLES, &sampling->warmups);
    case BENCH_TIME:
        settings->has_effort = true;
        return command_accept(opal_parse_seconds(value, &sampling->budget_s), "--time",
                              "a time with its unit, such as 50ms", value);
    case BENCH_PRECISION:
        settings->has_effort = true;
        return command_parse_percent("--precision", value, &sampling->precision);
    default:
        return take_call_option(option, value, settings);
    }
}

int bench_take_operands(char *const *operands, struct bench_settings *settings)
{
    int status = COMMAND_CONTINUE;
    for (; *operands != nullptr && status == COMMAND_CONTINUE; operands++) {
        char *names = memory_copy_text(*operands);
        for (const char *name = strtok(names, ", "); name != nullptr && status == COMMAND_CONTINUE;
             name = strtok(nullptr, ", ")) {
            status = bench_choose(settings, name);
        }
        free(names);
    }
    return status;
}

struct parsing {
    struct bench_settings *settings;
    bool is_given[BENCH_OPTIONS_END];
    const char *sizes;
};

static int take_option(int option, const char *value, void *data)
{
    struct parsing *parsing = data;
    parsing->is_given[option] = true;
    parsing->sizes = option == 'm' ? value : parsing->sizes;
    return bench_take_option(option, value, parsing->settings);
}

/* If an operation was given by its OSU name, OSU's defaults apply. */
static int follow_osu(struct parsing *parsing)
{
    struct bench_settings *settings = parsing->settings;
    settings->prints_osu = settings->prints_osu || !settings->has_format;
    settings->dimensions = parsing->is_given[BENCH_DIMS] ? settings->dimensions : 1;
    parsing->is_given['m'] = parsing->is_given['M'] = false; /* osu_barrier takes them too */
    return settings->choices->operation->flow & BENCH_PAIRED
               ? parse_sizes(parsing->sizes, OSU_LARGEST_BETWEEN_PAIRS, settings)
               : COMMAND_CONTINUE;
}

int bench_parse(int argc, char **argv, int world_size, struct bench_settings *settings)
{
    static const struct option words[] = {
        {"message-size", required_argument, nullptr, 'm'},
        {"mem-limit", required_argument, nullptr, 'M'},
        {"iterations", required_argument, nullptr, 'i'},
        {"warmup", required_argument, nullptr, 'x'},
        {"validation", no_argument, nullptr, 'c'},
        {"check", no_argument, nullptr, 'c'},
        {"time", required_argument, nullptr, BENCH_TIME},
        {"precision", required_argument, nullptr, BENCH_PRECISION},
        {"datatype", required_argument, nullptr, 'T'},
        {"type", required_argument, nullptr, 'T'},
        {"op", required_argument, nullptr, BENCH_OP},
        {"root", required_argument, nullptr, BENCH_ROOT},
        {"root-rank", required_argument, nullptr, 'k'},
        {"in-place", no_argument, nullptr, 'l'},
        {"cold", no_argument, nullptr, BENCH_COLD},
        {"delay", required_argument, nullptr, BENCH_DELAY},
        {"ranks", required_argument, nullptr, BENCH_RANKS},
        {"groups", required_argument, nullptr, BENCH_GROUPS},
        {"pairs", required_argument, nullptr, 'p'},
        {"num-pairs", required_argument, nullptr, 'p'},
        {"window", required_argument, nullptr, 'W'},
        {"window-size", required_argument, nullptr, 'W'},
        {"dims", required_argument, nullptr, BENCH_DIMS},
        {"histogram", no_argument, nullptr, BENCH_HISTOGRAM},
        {"full", no_argument, nullptr, 'f'},
        {"tail-lat", optional_argument, nullptr, 'z'},
        {"print-rate", required_argument, nullptr, 'R'},
        {"sync-option", required_argument, nullptr, 's'},
        {"win-options", required_argument, nullptr, 'w'},
        {"format", required_argument, nullptr, BENCH_FORMAT},
        {"output", required_argument, nullptr, 'o'},
        {"label", required_argument, nullptr, BENCH_LABEL},
        {"quiet", no_argument, nullptr, 'q'},
        {"mpi", required_argument, nullptr, BENCH_MPI},
        {"help", no_argument, nullptr, 'h'},
        {nullptr, 0, nullptr, 0}};
    static const struct command_options options = {
        ":m:M:i:x:cT:k:lp:W:fz::R:o:qhb:s:w:t:u:N:d:D:G:", words, take_option};
    struct parsing parsing = {.settings = settings, .sizes = ":"};
    bench_set_defaults(settings, world_size);
    int status = dialect_refuse_imb_flags(argv);
    status = status == COMMAND_CONTINUE ? command_parse(argc, argv, &options, &parsing) : status;
    status = status == COMMAND_CONTINUE ? bench_take_operands(argv + optind, settings) : status;
    if (status == COMMAND_CONTINUE && settings->choice_count == 0) {
        status = bench_choose(settings, "blocking");
    }
    status = status == COMMAND_CONTINUE && settings->has_osu_name ? follow_osu(&parsing) : status;
    status = status == COMMAND_CONTINUE ? bench_check_options(settings, parsing.is_given) : status;
    status = status == COMMAND_CONTINUE ? bench_check_settings(settings) : status;
    if (status == COMMAND_CONTINUE && !settings->has_format && settings->output != nullptr) {
        /* The table is shown anyway, so a file gets what can be read back. */
        settings->format =
            strcmp(settings->output, "-") != 0 ? OPAL_FORMAT_JSON : OPAL_FORMAT_TABLE;
        status = command_format_of(settings->output, "csv or json", &settings->format);
    }
    return status;
}
