/* wtime report */
#include <stdlib.h>
#include <string.h>

#include "opal/text/parse.h"
#include "tools/analysis/window.h"
#include "tools/command/files.h"
#include "tools/command/inputs.h"
#include "tools/command/options.h"
#include "tools/command/subcommands.h"
#include "tools/page/bench.h"
#include "tools/page/page.h"
#include "tools/page/profile.h"
#include "tools/page/verdicts.h"
#include "tools/report/bench_table.h"
#include "tools/report/info_table.h"
#include "tools/report/summary.h"
#include "tools/report/table.h"
#include "tools/report/verdicts.h"

#define FORMATS "table, csv or html"

struct settings {
    enum opal_format format;
    bool has_format;
    const char *output;
    char path[PATH_MAX];
    enum section section; /* SECTIONS for all */
    struct window window;
    bool has_window;
    bool shows_histograms;
};

static int take_time(const char *option, const char *value, double *seconds)
{
    return command_accept(opal_parse_seconds(value, seconds), option,
                          "a time into the run, such as 90s or 1.5min", value);
}

static int take_option(int option, const char *value, void *data)
{
    struct settings *settings = data;
    if (option == 'o') {
        settings->output = settings->path;
        return command_take_output(value, settings->path);
    }
    if (option == 'f') {
        settings->has_format = true;
        return command_parse_format(value, FORMATS, &settings->format);
    }
    if (option == 'H') {
        settings->shows_histograms = true;
        return COMMAND_CONTINUE;
    }
    if (option == 's') {
        settings->section = section_named(value);
        return command_accept(
            settings->section != SECTIONS, "--section",
            "calls, sites, callers, functions, code, blame, hosts, ranks, threads, regions, "
            "phases, places or ends",
            value);
    }
    settings->has_window = true;
    if (option == 'r') {
        settings->window.region = value;
        return COMMAND_CONTINUE;
    }
    return option == 'b' ? take_time("--from", value, &settings->window.from_s)
                         : take_time("--to", value, &settings->window.to_s);
}

static void write_one(FILE *stream, const struct result *result, const struct settings *settings)
{
    if (result->kind == RESULT_INFO) {
        info_write_tables(stream, result, settings->format);
    } else if (result->kind != RESULT_PROFILE) {
        verdict_write(stream, result, settings->format);
    } else if (settings->section != SECTIONS || settings->format == OPAL_FORMAT_CSV) {
        section_write(stream, &result->profile,
                      settings->section != SECTIONS ? settings->section : SECTION_CALLS,
                      SECTION_WHOLE, settings->format);
    } else {
        summary_write(stream, result, SECTION_LONG);
    }
}

static void write_page(FILE *page, const struct inputs *inputs, const struct settings *settings)
{
    page_begin(page, inputs->others.count > 0 ? inputs->others.items : inputs->benches.items,
               inputs->others.count + inputs->benches.count - 1);
    LIST_EACH (result, inputs->others) {
        const bool is_profile = result->kind == RESULT_PROFILE;
        if (is_profile && settings->section == SECTIONS) {
            page_profile(page, result);
        } else if (is_profile || result->kind == RESULT_INFO) {
            page_begin_article(page, or_empty(result->origin.file));
            page_origin(page, &result->origin);
            write_one(page, result, settings);
            page_end_article(page);
        } else {
            page_verdict(page, result);
        }
    }
    if (inputs->benches.count > 0) {
        page_bench(page, &inputs->benches);
    }
    page_end(page);
}

static void write_benches(FILE *stream, const result_list *benches, const struct settings *settings)
{
    bench_row_list rows = bench_rows_of(benches);
    LIST_EACH (result, *benches) {
        if (result->origin.label != nullptr) {
            char *line =
                memory_format("Label of %s: %s", result->origin.file, result->origin.label);
            table_write_line(stream, nullptr, line, settings->format);
            free(line);
        }
    }
    bench_write_table(stream, &rows, benches->count > 1, settings->format);
    if (settings->shows_histograms) {
        bench_write_histograms(stream, &rows);
    }
    record_free_list(&bench_row_record, &rows.any);
}

static void write_text(FILE *stream, const struct inputs *inputs, const struct settings *settings)
{
    const bool names_files = inputs->others.count + inputs->benches.count > 1;
    LIST_EACH (result, inputs->others) {
        opal_write_text(stream, names_files ? result->origin.file : "", OPAL_FORMAT_TABLE);
        fputs(names_files ? ":\n" : "", stream);
        write_one(stream, result, settings);
        fputs(names_files ? "\n" : "", stream);
    }
    if (inputs->benches.count > 0) {
        write_benches(stream, &inputs->benches, settings);
    }
}

static int apply_window(struct result *result, const struct settings *settings)
{
    struct problem problem;
    if (!window_apply(&result->profile, settings->window, &problem)) {
        return command_fail("%s: %s", result->origin.file, problem.text);
    }
    return settings->section == SECTIONS || section_applies(&result->profile, settings->section)
               ? COMMAND_OK
               : command_misuse("that --section is only of a whole run");
}

static int report(const struct inputs *inputs, const struct settings *settings)
{
    bool has_profile = false;
    struct opal_output output;
    LIST_EACH (result, inputs->others) {
        const bool is_profile = result->kind == RESULT_PROFILE;
        const int status =
            is_profile && settings->has_window ? apply_window(result, settings) : COMMAND_OK;
        if (status != COMMAND_OK) {
            return status;
        }
        has_profile = has_profile || is_profile;
    }
    if ((settings->section != SECTIONS || settings->has_window) && !has_profile) {
        return command_misuse("%s for profiles", settings->has_window
                                                     ? "--from, --to and --region are"
                                                     : "--section is");
    }
    if (settings->shows_histograms &&
        (inputs->benches.count == 0 || settings->format != OPAL_FORMAT_TABLE)) {
        return command_misuse("--histogram is for bench results, shown as a table");
    }
    if (settings->format == OPAL_FORMAT_CSV &&
        inputs->others.count + (inputs->benches.count > 0) > 1) {
        return command_misuse("a CSV file holds one table: give one result, or only bench results");
    }
    if (command_open(&output, settings->output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    if (settings->format == OPAL_FORMAT_HTML) {
        write_page(output.stream, inputs, settings);
    } else {
        write_text(output.stream, inputs, settings);
    }
    return command_commit(&output);
}

static int run(int argc, char **argv)
{
    static const struct option words[] = {{"format", required_argument, nullptr, 'f'},
                                          {"section", required_argument, nullptr, 's'},
                                          {"from", required_argument, nullptr, 'b'},
                                          {"to", required_argument, nullptr, 'e'},
                                          {"region", required_argument, nullptr, 'r'},
                                          {"output", required_argument, nullptr, 'o'},
                                          {"histogram", no_argument, nullptr, 'H'},
                                          {"help", no_argument, nullptr, 'h'},
                                          {nullptr, 0, nullptr, 0}};
    static const struct command_options options = {":o:h", words, take_option};
    struct settings settings = {
        .format = OPAL_FORMAT_TABLE, .section = SECTIONS, .window.to_s = INFINITY};
    int status = command_parse(argc, argv, &options, &settings);
    if (status == COMMAND_CONTINUE && !settings.has_format) {
        status = command_format_of(settings.output, FORMATS, &settings.format);
    }
    if (status != COMMAND_CONTINUE || optind == argc) {
        return status != COMMAND_CONTINUE ? status : command_misuse("name a result file");
    }
    if (settings.window.from_s >= settings.window.to_s) {
        return command_misuse("--to must be later than --from");
    }

    struct inputs inputs;
    inputs_begin(&inputs, settings.output);
    status = COMMAND_OK;
    for (int i = optind; i < argc && status == COMMAND_OK; i++) {
        status = inputs_add(&inputs, argv[i]);
    }
    inputs_end(&inputs, status);
    status = status == COMMAND_OK ? report(&inputs, &settings) : status;
    inputs_free(&inputs);
    return status;
}

const struct command subcommand_report = {
    "report",
    "show saved results as tables, CSV or a web page",
    "Usage: wtime report FILE.json... [OPTION...]\n"
    "\n"
    "Several bench results are shown together. For a job that hangs, is still running\n"
    "or was killed, give the name that its profile would have had.\n"
    "\n"
    "  --format FORMAT  table, csv or html; by default, what FILE's name ends in\n"
    "  --section NAME   one table of a profile, in full: calls (CSV's default), sites,\n"
    "                   callers, functions, code, blame, hosts, ranks, threads,\n"
    "                   regions, phases, places or ends\n"
    "  --from TIME      only the part of a profile from so long into the run, as in 90s\n"
    "  --to TIME        and up to then\n"
    "  --region NAME    only the part inside that region, or path of regions: step/force\n"
    "  --histogram      how the samples of each bench row are spread\n"
    "  -o FILE          write there, not to standard output\n"
    "\n"
    "Example:\n"
    "  wtime report before.json after.json -o report.html\n",
    run,
};
