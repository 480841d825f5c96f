/* wtime report */
#include <stdlib.h>
#include <string.h>

#include "tools/analysis/merge.h"
#include "tools/command/files.h"
#include "tools/command/options.h"
#include "tools/command/subcommands.h"
#include "tools/report/bench_table.h"
#include "tools/report/info_table.h"
#include "tools/report/page.h"
#include "tools/report/page_bench.h"
#include "tools/report/page_profile.h"
#include "tools/report/summary.h"
#include "tools/report/table.h"
#include "tools/result/read.h"

#define FORMATS "table, csv or html"

struct settings {
    enum opal_format format;
    bool has_format;
    const char *output;
    char path[PATH_MAX];
    enum section section; /* SECTIONS for all */
};

/* The files of one job's ranks are merged as they are read, so only one is in memory at a time. */
struct inputs {
    result_list benches; /* shown together */
    result_list others;  /* shown one after another */
    struct result job;
    struct merge merge;
    struct opal_map ranks_seen;
};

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
    settings->section = section_named(value);
    return command_accept(settings->section != SECTIONS, "--section",
                          "calls, sites, ranks, threads, regions, phases, blame or ends", value);
}

static bool is_same_job(const struct profile *a, const struct profile *b)
{
    return strcmp(or_empty(a->job), or_empty(b->job)) == 0 && or_zero(a->size) == or_zero(b->size);
}

static int add_part(struct inputs *inputs, struct result *part)
{
    const char *path = part->origin.file;
    if (part->profile.ranks.count != 1) {
        return command_fail("%s: it is marked as one rank's part, but has %zu", path,
                            part->profile.ranks.count);
    }
    const uint64_t rank = (uint64_t)part->profile.ranks.items[0].rank;
    if (inputs->ranks_seen.count == 0) {
        record_copy(&origin_record, &inputs->job.origin, &part->origin);
    } else if (!is_same_job(&inputs->job.profile, &part->profile)) {
        return command_fail("%s and %s are from different runs; report them apart",
                            inputs->job.origin.file, path);
    }
    if (opal_map_find(&inputs->ranks_seen, 0, rank) != NULL) {
        return command_fail("%s: rank %d has been given already", path, (int)rank);
    }
    memory_checked(opal_map_add(&inputs->ranks_seen, 0, rank, 1, NULL));
    merge_add(&inputs->merge, &part->profile);
    return COMMAND_OK;
}

static int add_file(struct inputs *inputs, const char *path, const struct settings *settings)
{
    struct problem problem;
    struct result result;
    if (command_is_same_file(path, settings->output)) {
        return command_misuse("-o would overwrite the result in %s", path);
    }
    if (!result_read(path, &result, &problem)) {
        return command_fail("%s: %s", path, problem.text);
    }
    if (result.kind == RESULT_PROFILE && result.profile.part == FLAG_YES) {
        const int status = add_part(inputs, &result);
        result_free(&result);
        return status;
    }
    if (result.kind == RESULT_BENCH && result.bench.complete == FLAG_NO) {
        command_note("%s is from a run that did not finish", path);
    }
    result_list *list = result.kind == RESULT_BENCH ? &inputs->benches : &inputs->others;
    *LIST_ADD(*list) = result;
    return COMMAND_OK;
}

static void write_profile(FILE *stream, const struct result *result,
                          const struct settings *settings)
{
    if (settings->section != SECTIONS || settings->format == OPAL_FORMAT_CSV) {
        section_write(stream, &result->profile,
                      settings->section != SECTIONS ? settings->section : SECTION_CALLS,
                      SECTION_WHOLE, settings->format);
    } else if (settings->format == OPAL_FORMAT_HTML) {
        page_profile(stream, result);
    } else {
        summary_write(stream, result, SECTION_LONG);
    }
}

static void write_one(FILE *stream, const struct result *result, const struct settings *settings)
{
    if (result->kind == RESULT_PROFILE) {
        write_profile(stream, result, settings);
        return;
    }
    if (settings->format == OPAL_FORMAT_HTML) {
        page_origin(stream, &result->origin);
    }
    if (result->kind == RESULT_INFO) {
        info_write_tables(stream, result, settings->format);
    } else {
        table_write(stream, TABLE_OF(comparison_row_record, result->comparison.results),
                    settings->format);
    }
}

static void write_report(FILE *stream, const struct inputs *inputs, const struct settings *settings)
{
    const bool is_html = settings->format == OPAL_FORMAT_HTML;
    const bool names_files = !is_html && inputs->others.count + inputs->benches.count > 1;
    if (is_html) {
        page_begin(stream);
    }
    LIST_EACH (result, inputs->others) {
        opal_write_text(stream, names_files ? result->origin.file : "", OPAL_FORMAT_TABLE);
        fputs(names_files ? ":\n" : "", stream);
        write_one(stream, result, settings);
        fputs(names_files ? "\n" : "", stream);
    }
    if (inputs->benches.count > 0 && is_html) {
        page_bench(stream, &inputs->benches);
    } else if (inputs->benches.count > 0) {
        bench_row_list rows = bench_rows_of(&inputs->benches, false);
        LIST_EACH (result, inputs->benches) {
            if (settings->format == OPAL_FORMAT_TABLE && result->origin.label != NULL) {
                char *line =
                    memory_format("Label of %s: %s", result->origin.file, result->origin.label);
                table_write_line(stream, NULL, line, settings->format);
                free(line);
            }
        }
        bench_write_table(stream, &rows, inputs->benches.count > 1, settings->format);
        record_free_list(&bench_row_record, &rows.any);
    }
    if (is_html) {
        page_end(stream);
    }
}

static int report(const struct inputs *inputs, const struct settings *settings)
{
    bool has_profile = false;
    struct opal_output output;
    LIST_EACH (result, inputs->others) {
        has_profile = has_profile || result->kind == RESULT_PROFILE;
    }
    if (settings->section != SECTIONS && !has_profile) {
        return command_misuse("--section is for profiles");
    }
    if (settings->format == OPAL_FORMAT_CSV &&
        inputs->others.count + (inputs->benches.count > 0) > 1) {
        return command_misuse("a CSV file holds one table: give one result, or only bench results");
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
    struct settings settings = {.format = OPAL_FORMAT_TABLE, .section = SECTIONS};
    int status = command_parse(argc, argv, &options, &settings);
    if (status == COMMAND_CONTINUE && !settings.has_format) {
        status = command_format_of(settings.output, FORMATS, &settings.format);
    }
    if (status != COMMAND_CONTINUE || optind == argc) {
        return status != COMMAND_CONTINUE ? status : command_misuse("name a result file");
    }

    struct inputs inputs = {.merge.whole = &inputs.job.profile};
    result_clear(&inputs.job, RESULT_PROFILE);
    status = COMMAND_OK;
    for (int i = optind; i < argc && status == COMMAND_OK; i++) {
        status = add_file(&inputs, argv[i], &settings);
    }
    if (inputs.ranks_seen.count > 0) {
        if (!merge_finish(&inputs.merge) && status == COMMAND_OK) {
            command_note("a rank's snapshots are damaged, so waiting is not analysed");
        }
        *LIST_ADD(inputs.others) = inputs.job;
    }
    status = status == COMMAND_OK ? report(&inputs, &settings) : status;
    opal_map_free(&inputs.ranks_seen);
    result_free_list(&inputs.benches);
    result_free_list(&inputs.others);
    return status;
}

const struct command subcommand_report = {
    "report",
    "show saved results as tables, CSV or a web page",
    "Usage: wtime report FILE.json... [OPTION...]\n"
    "\n"
    "Several bench results are shown together. The files that the ranks of a killed\n"
    "job left are merged, to show where each rank was.\n"
    "\n"
    "  --format FORMAT  table, csv or html; by default, what FILE's name ends in\n"
    "  --section NAME   one table of a profile, in full: calls (CSV's default),\n"
    "                   sites, ranks, threads, regions, phases, blame or ends\n"
    "  -o FILE          write there, not to standard output\n"
    "\n"
    "Example:\n"
    "  wtime report before.json after.json -o report.html\n",
    run,
};
