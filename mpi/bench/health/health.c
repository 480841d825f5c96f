/* wtime health: measures all hosts, which is called a look. If anything stands out it looks again,
 * and names only what stands out every time. */
#include "mpi/bench/health/health.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "mpi/bench/health/survey.h"
#include "mpi/bench/job.h"
#include "mpi/job/library.h"
#include "mpi/job/messages.h"
#include "opal/text/parse.h"
#include "tools/analysis/suspects.h"
#include "tools/command/files.h"
#include "tools/command/options.h"
#include "tools/command/progress.h"
#include "tools/host/origin.h"
#include "tools/report/verdicts.h"

enum {
    MOST_LOOKS = 4,
    DEFAULT_ROUNDS = 32,
    MOST_ROUNDS = 1 << 20,
    LONGEST_WATCH_S = 3600,
    FIRST_LIMIT = 256, /* an option that sets a limit has this value plus its fault_measure */
};

struct settings {
    double limits[FAULT_MEASURES];
    int64_t rounds;
    double noise_s;
    enum opal_format format;
    bool has_format;
    const char *output; /* null, or `path` */
    char path[PATH_MAX];
    const char *label;
    bool is_quiet;
};

static int take_limit(enum fault_measure measure, const char *value, double *limit)
{
    static const char *const options[FAULT_MEASURES] = {
        [FAULT_LATENCY] = "--max-latency", [FAULT_BANDWIDTH] = "--min-bandwidth",
        [FAULT_NOISE] = "--max-noise",     [FAULT_WORK] = "--max-work",
        [FAULT_MEMORY] = "--min-memory",   [FAULT_CLOCK_OFFSET] = "--max-clock-offset"};
    if (measure == FAULT_NOISE) {
        return command_parse_percent(options[measure], value, limit);
    }
    if (measure == FAULT_BANDWIDTH || measure == FAULT_MEMORY) {
        return command_accept(opal_parse_megabytes_per_s(value, limit), options[measure],
                              "a rate such as 9000MB/s, 9GB/s or 100Gbit/s", value);
    }
    return command_accept(opal_parse_seconds(value, limit), options[measure],
                          "a time with its unit, such as 2us", value);
}

static int take_option(int option, const char *value, void *data)
{
    struct settings *settings = data;
    switch (option) {
    case 'r':
        settings->rounds = MOST_ROUNDS;
        return strcasecmp(value, "all") == 0
                   ? COMMAND_CONTINUE
                   : command_parse_count("--rounds", value, 1, MOST_ROUNDS, &settings->rounds);
    case 't':
        return command_accept(opal_parse_seconds(value, &settings->noise_s) &&
                                  settings->noise_s >= 1e-3 && settings->noise_s <= LONGEST_WATCH_S,
                              "--time", "a time from 1ms to 1h", value);
    case 'f':
        settings->has_format = true;
        return command_parse_format(value, "table, csv or json", &settings->format);
    case 'o':
        settings->output = strcmp(value, "-") != 0 ? settings->path : nullptr;
        return command_take_output(value, settings->path);
    case 'l':
        settings->label = value;
        return command_parse_label(value);
    case 'q':
        settings->is_quiet = true;
        return COMMAND_CONTINUE;
    case 'M':
        return COMMAND_CONTINUE; /* --mpi has been used already, to choose this program */
    default:
        return take_limit(option - FIRST_LIMIT, value, &settings->limits[option - FIRST_LIMIT]);
    }
}

static int parse(int argc, char **argv, struct settings *settings)
{
    static const struct option words[] = {
        {"max-latency", required_argument, nullptr, FIRST_LIMIT + FAULT_LATENCY},
        {"min-bandwidth", required_argument, nullptr, FIRST_LIMIT + FAULT_BANDWIDTH},
        {"max-noise", required_argument, nullptr, FIRST_LIMIT + FAULT_NOISE},
        {"max-work", required_argument, nullptr, FIRST_LIMIT + FAULT_WORK},
        {"min-memory", required_argument, nullptr, FIRST_LIMIT + FAULT_MEMORY},
        {"max-clock-offset", required_argument, nullptr, FIRST_LIMIT + FAULT_CLOCK_OFFSET},
        {"rounds", required_argument, nullptr, 'r'},
        {"time", required_argument, nullptr, 't'},
        {"format", required_argument, nullptr, 'f'},
        {"output", required_argument, nullptr, 'o'},
        {"label", required_argument, nullptr, 'l'},
        {"quiet", no_argument, nullptr, 'q'},
        {"mpi", required_argument, nullptr, 'M'},
        {"help", no_argument, nullptr, 'h'},
        {nullptr, 0, nullptr, 0}};
    static const struct command_options options = {":o:qh", words, take_option};
    *settings = (struct settings){.rounds = DEFAULT_ROUNDS, .noise_s = 1};
    for (int measure = 0; measure < FAULT_MEASURES; measure++) {
        settings->limits[measure] = NAN;
    }
    const int status = command_parse(argc, argv, &options, settings);
    if (status == COMMAND_CONTINUE && optind < argc) {
        return command_misuse("it takes no '%s': the hosts are those of the job", argv[optind]);
    }
    if (status == COMMAND_CONTINUE && !settings->has_format && settings->output != nullptr) {
        settings->format = OPAL_FORMAT_JSON;
        return command_format_of(settings->output, "csv or json", &settings->format);
    }
    return status;
}

/* On rank 0. Replaces `faults` with those that every look so far has found, and marks their links
 * as suspect for the next look. */
static void judge(const struct settings *settings, struct health *health, fault_list *faults,
                  health_pair_list *pairs)
{
    faults_summarise_hosts(health);
    fault_list found = faults_find(health, settings->limits);
    if (health->looks > 1) {
        faults_confirm(&found, faults);
    }
    free(faults->items);
    *faults = found;
    LIST_EACH (pair, *pairs) {
        pair->is_suspect = false;
    }
    LIST_EACH (fault, found) {
        if (fault_is_of_link(fault)) {
            pairs->items[fault->index].is_suspect = true;
        }
    }
}

static void look_until_sure(const struct settings *settings, struct survey *survey,
                            struct health *health)
{
    fault_list faults = {};
    for (int look = 1, stands_out = true; look <= MOST_LOOKS && stands_out; look++) {
        if (survey->rank == 0 && !settings->is_quiet) {
            progress_show("look %d of at most %d, at %d hosts", look, MOST_LOOKS, survey->hosts);
        }
        health->looks = look;
        survey_look(survey, settings->noise_s, health);
        if (survey->rank == 0) {
            judge(settings, health, &faults, &survey->pairs);
        }
        stands_out = faults.count > 0;
        sync_broadcast(&stands_out, sizeof stands_out, MPI_COMM_WORLD, true);
    }
    if (survey->rank == 0) {
        progress_clear();
        suspects_name(health, &faults);
    }
    free(faults.items);
}

static int write_result(const struct settings *settings, const struct result *result)
{
    struct opal_output output;
    if (settings->output != nullptr && !settings->is_quiet) {
        verdict_write(stdout, result, OPAL_FORMAT_TABLE);
    }
    if (command_open(&output, settings->output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    verdict_write(output.stream, result, settings->format);
    if (command_commit(&output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    if (result->health.suspects.count == 0) {
        return COMMAND_OK;
    }
    if (settings->output != nullptr ? settings->is_quiet : settings->format != OPAL_FORMAT_TABLE) {
        command_note("%s", result->health.verdict);
    }
    return HEALTH_HAS_SUSPECTS;
}

static int examine(const struct settings *settings, int rank)
{
    struct result result;
    struct survey survey;
    int status = rank == 0 ? command_probe(settings->output) : COMMAND_OK;
    sync_broadcast(&status, sizeof status, MPI_COMM_WORLD, true);
    result_clear(&result, RESULT_HEALTH);
    if (rank == 0) {
        host_begin_result(&result, RESULT_HEALTH, job_mpi_library(), command_line);
        result.origin.label = memory_copy_text(settings->label);
    }
    status =
        status == COMMAND_OK ? survey_begin(&survey, settings->rounds, &result.health) : status;
    if (status == COMMAND_OK) {
        look_until_sure(settings, &survey, &result.health);
        survey_end(&survey);
        status = rank == 0 ? write_result(settings, &result) : status;
    }
    result_free(&result);
    return status;
}

int health_run(int argc, char **argv)
{
    struct settings settings = {};
    const int rank = job_begin();
    int status = job_check_launcher();
    status = status == COMMAND_OK ? parse(argc, argv, &settings) : status;
    return job_end(status == COMMAND_CONTINUE ? examine(&settings, rank) : status);
}
