/* wtime report */
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "tools/analysis/merge.h"
#include "tools/command/command.h"
#include "tools/report/bench_table.h"
#include "tools/report/page.h"
#include "tools/report/summary.h"
#include "tools/result/read.h"

#define FORMATS "table, csv or html"

struct settings {
    enum opal_format format;
    bool has_format;
    const char *output;
    const struct profile_section *section; /* null for all */
};

/* The parts of one job are merged as they are read, so that only one is in memory at a time. */
struct inputs {
    json_object *benches;
    json_object *profiles;
    json_object *job; /* the result that the parts will fill */
    struct profile_merge merge;
    struct opal_map ranks_seen;
};

static int take_option(int option, const char *value, void *data)
{
    struct settings *settings = data;
    if (option == 'o') {
        settings->output = value;
        return COMMAND_CONTINUE;
    }
    if (option == 'f') {
        settings->has_format = true;
        return command_parse_format(value, FORMATS, &settings->format);
    }
    for (settings->section = profile_sections; settings->section->key != NULL;
         settings->section++) {
        if (strcasecmp(value, settings->section->key) == 0) {
            return COMMAND_CONTINUE;
        }
    }
    return command_accept(false, "--section", "calls, sites, ranks, regions, blame or ends", value);
}

static bool is_same_job(const json_object *a, const json_object *b)
{
    return strcmp(opal_json_text(a, "job"), opal_json_text(b, "job")) == 0 &&
           opal_json_amount(a, "size") == opal_json_amount(b, "size");
}

static int add_part(struct inputs *inputs, const json_object *part, const char *path)
{
    static const char *const shared[] = {"file", "date", "command", "mpi_library",
                                         "host", "job",  "size",    NULL};
    const json_object *ranks = opal_json_get(part, "ranks");
    const double rank = opal_json_amount(opal_json_at(ranks, 0), "rank");
    if (inputs->job == NULL) {
        inputs->job = opal_json_add_row(inputs->profiles);
        opal_json_copy(inputs->job, part, shared);
    }
    if (opal_json_length(ranks) != 1) {
        return command_fail("%s: it is marked as one rank's part, but has %zu", path,
                            opal_json_length(ranks));
    }
    if (!is_same_job(inputs->job, part)) {
        return command_fail("%s and %s are from different runs; report them apart",
                            opal_json_text(inputs->job, "file"), path);
    }
    if (opal_map_find(&inputs->ranks_seen, 0, (uint64_t)rank) != NULL) {
        return command_fail("%s: rank %.0f has been given already", path, rank);
    }
    opal_map_add(&inputs->ranks_seen, 0, (uint64_t)rank, 1, NULL);
    profile_merge_add(&inputs->merge, part);
    return COMMAND_OK;
}

static int add_file(struct inputs *inputs, const char *path, const struct settings *settings)
{
    struct opal_problem problem;
    if (command_is_same_file(path, settings->output)) {
        return command_misuse("-o would overwrite the result in %s", path);
    }
    json_object *result = opal_result_read(path, &problem);
    if (result == NULL) {
        return command_fail("%s: %s", path, problem.text);
    }
    int status = COMMAND_OK;
    opal_json_set_text(result, "file", path);
    if (strcmp(opal_json_text(result, "kind"), "bench") == 0) {
        json_object_array_add(inputs->benches, json_object_get(result));
        if (bench_is_unfinished(result)) {
            command_note("%s is from a run that did not finish", path);
        }
    } else if (opal_json_flag(result, "part")) {
        status = add_part(inputs, result, path);
    } else {
        json_object_array_add(inputs->profiles, json_object_get(result));
    }
    json_object_put(result);
    return status;
}

static void write_profile(FILE *stream, const json_object *profile, const struct settings *settings)
{
    if (settings->section != NULL) {
        profile_write_section(stream, profile, settings->section, SIZE_MAX, settings->format);
    } else if (settings->format == OPAL_FORMAT_HTML) {
        page_profile(stream, profile);
    } else {
        profile_write_summary(stream, profile, true);
    }
}

static void write_report(FILE *stream, const struct inputs *inputs, const struct settings *settings)
{
    const size_t benches = opal_json_length(inputs->benches);
    const size_t profiles = opal_json_length(inputs->profiles);
    const bool is_html = settings->format == OPAL_FORMAT_HTML;
    if (is_html) {
        page_begin(stream);
    }
    for (size_t i = 0; i < profiles; i++) {
        const json_object *profile = opal_json_at(inputs->profiles, i);
        const bool is_one_of_several = !is_html && profiles + benches > 1;
        opal_write_text(stream, is_one_of_several ? opal_json_text(profile, "file") : "",
                        OPAL_FORMAT_TABLE);
        fputs(is_one_of_several ? ":\n" : "", stream);
        write_profile(stream, profile, settings);
        fputs(is_one_of_several ? "\n" : "", stream);
    }
    if (benches > 0 && is_html) {
        page_bench(stream, inputs->benches);
    } else if (benches > 0) {
        json_object *rows = bench_rows_of(inputs->benches);
        bench_write_table(stream, rows, benches > 1, settings->format);
        json_object_put(rows);
    }
    if (is_html) {
        page_end(stream);
    }
}

static int report(struct inputs *inputs, struct settings *settings)
{
    const size_t benches = opal_json_length(inputs->benches);
    const size_t profiles = opal_json_length(inputs->profiles);
    struct opal_output output;
    if (settings->section != NULL && profiles == 0) {
        return command_misuse("--section is for profiles");
    }
    if (settings->format == OPAL_FORMAT_CSV && profiles > 0) {
        if (profiles + benches > 1) {
            return command_misuse(
                "a CSV file holds one table: give one profile, or only bench results");
        }
        take_option('s', settings->section != NULL ? settings->section->key : "calls", settings);
    }
    if (command_open(&output, settings->output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    write_report(output.stream, inputs, settings);
    return command_commit(&output);
}

static int run(int argc, char **argv)
{
    static const struct option words[] = {{"format", required_argument, NULL, 'f'},
                                          {"section", required_argument, NULL, 's'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    static const struct command_options options = {":o:h", words, take_option};
    struct settings settings = {.format = OPAL_FORMAT_TABLE};
    int status = command_parse(argc, argv, &options, &settings);
    if (status == COMMAND_CONTINUE && !settings.has_format) {
        status = command_format_of(settings.output, FORMATS, &settings.format);
    }
    if (status != COMMAND_CONTINUE || optind == argc) {
        return status != COMMAND_CONTINUE ? status : command_misuse("name a result file");
    }

    struct inputs inputs = {.benches = json_object_new_array(),
                            .profiles = json_object_new_array()};
    status = COMMAND_OK;
    for (int i = optind; i < argc && status == COMMAND_OK; i++) {
        status = add_file(&inputs, argv[i], &settings);
    }
    if (inputs.job != NULL) {
        profile_merge_finish(&inputs.merge, inputs.job);
    }
    status = status == COMMAND_OK ? report(&inputs, &settings) : status;
    opal_map_free(&inputs.ranks_seen);
    json_object_put(inputs.benches);
    json_object_put(inputs.profiles);
    return status;
}

const struct command command_report = {
    "report",
    "show bench results and profiles as tables, CSV or a web page",
    "Usage: wtime report FILE.json... [OPTION...]\n"
    "\n"
    "Several bench results are shown together. The files that the ranks of a killed\n"
    "job left are merged, to show where each rank was.\n"
    "\n"
    "  --format FORMAT  table, csv or html; by default, what FILE's name ends in\n"
    "  --section NAME   one table of a profile, in full: calls (CSV's default),\n"
    "                   sites, ranks, regions, blame or ends\n"
    "  -o FILE          write there, not to standard output\n"
    "\n"
    "Example:\n"
    "  wtime report before.json after.json -o report.html\n",
    run,
};
