/* wtime compare */
#include <string.h>

#include "tools/analysis/comparison.h"
#include "tools/command/compare_sides.h"
#include "tools/command/files.h"
#include "tools/command/options.h"
#include "tools/command/progress.h"
#include "tools/command/subcommands.h"
#include "tools/host/origin.h"
#include "tools/report/verdicts.h"

/* What --fail-if-slower exits with. */
enum gate {
    GATE_PASSED = COMMAND_OK,
    GATE_SLOWER = COMMAND_FAILED,
    GATE_CANNOT_TELL = 3,
    GATE_COULD_NOT_RUN = 4,
};

#define DEFAULT_MARGIN 0.3

struct settings {
    int64_t launches;
    struct comparison_rules rules;
    enum opal_format format;
    bool has_format;
    const char *output;
    char path[PATH_MAX];
    bool fails_if_slower;
};

static int take_option(int option, const char *value, void *data)
{
    struct settings *settings = data;
    switch (option) {
    case 'l':
        return command_parse_count("--launches", value, 2, 10000, &settings->launches);
    case 't':
        return command_parse_percent("--threshold", value, &settings->rules.threshold);
    case 'm':
        return command_parse_percent("--margin", value, &settings->rules.margin);
    case 's':
        return command_parse_percent("--spread", value, &settings->rules.assumed_spread);
    case 'o':
        settings->output = settings->path;
        return command_take_output(value, settings->path);
    case 'f':
        settings->has_format = true;
        return command_parse_format(value, "table, csv or json", &settings->format);
    default:
        settings->fails_if_slower = true;
        return COMMAND_CONTINUE;
    }
}

/* In the order ABBA ABBA, so that a machine that slows down or speeds up favours neither. */
static int gather_launches(char *const operands[2], const bool is_saved[2], int64_t launches,
                           result_list sides[2])
{
    int status = COMMAND_OK;
    for (int side = 0; side < 2 && status == COMMAND_OK; side++) {
        status = is_saved[side] ? compare_load(operands[side], &sides[side]) : COMMAND_OK;
    }
    for (int turn = 0; turn < 2 * launches && status == COMMAND_OK; turn++) {
        const int side = (turn + 1) / 2 % 2;
        if (!is_saved[side]) {
            progress_show("launch %d of %d, %c", turn / 2 + 1, (int)launches, 'A' + side);
            status = compare_launch(operands[side], &sides[side]);
        }
    }
    progress_clear();
    return status;
}

static int write_comparison(const struct settings *settings, const struct result *result,
                            char *const operands[2], const result_list sides[2])
{
    struct opal_output output;
    if (result->comparison.results.count == 0) {
        return command_fail("A and B have no collective, size and rank count in common");
    }
    if (command_open(&output, settings->output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    for (int side = 0; side < 2 && settings->format == OPAL_FORMAT_TABLE; side++) {
        const size_t launches = sides[side].count;
        fprintf(output.stream, "%c, %zu launch%s: ", 'A' + side, launches,
                launches == 1 ? "" : "es");
        opal_write_text(output.stream, operands[side], settings->format);
        if (sides[side].items[0].origin.label != NULL) {
            fputs(", labelled ", output.stream);
            opal_write_text(output.stream, sides[side].items[0].origin.label, settings->format);
        }
        fputs(side == 0 ? "\n" : "\n\n", output.stream);
    }
    verdict_write(output.stream, result, settings->format);
    return command_commit(&output);
}

struct outcome {
    size_t rows;
    size_t slower;
    size_t too_noisy;
    struct comparison_gaps gaps;
    const char *unfinished; /* a file, or null */
};

static enum gate gate_of(const struct outcome *outcome)
{
    if (outcome->slower > 0) {
        return GATE_SLOWER;
    }
    if (outcome->unfinished != NULL || outcome->gaps.only_in[0] > 0) {
        return GATE_COULD_NOT_RUN;
    }
    return outcome->too_noisy > 0 ? GATE_CANNOT_TELL : GATE_PASSED;
}

static void explain_gate(const struct outcome *outcome, double margin)
{
    const struct bench_row *missing = outcome->gaps.first_only_in_a;
    if (outcome->slower > 0) {
        command_note("B is slower in %zu of %zu rows", outcome->slower, outcome->rows);
    } else if (outcome->unfinished != NULL) {
        command_note("could not run: %s is from a run that did not finish", outcome->unfinished);
    } else if (missing != NULL) {
        command_note("could not run: B lacks %zu of A's rows, such as %s of %s on %.0f ranks",
                     outcome->gaps.only_in[0], missing->collective,
                     opal_readable(missing->bytes, OPAL_BYTES).text, missing->ranks);
    } else {
        command_note(
            "cannot tell: in %zu of %zu rows, the noise could hide a slowdown of more than %g%%; "
            "use more launches, or a wider --margin",
            outcome->too_noisy, outcome->rows, 100 * margin);
    }
}

static void add_notes(const struct outcome *outcome, const result_list sides[2],
                      double assumed_spread)
{
    const size_t unmatched = outcome->gaps.only_in[0] + outcome->gaps.only_in[1];
    if (outcome->unfinished != NULL) {
        command_note("%s is from a run that did not finish", outcome->unfinished);
    }
    if (unmatched > 0) {
        command_note("%zu rows that only one side has are left out", unmatched);
    }
    if (sides[0].count == 1 || sides[1].count == 1) {
        command_note("one launch cannot show how launches vary, so a --spread of %g%% is assumed",
                     100 * assumed_spread);
    }
}

static int failure_of(const struct settings *settings)
{
    return settings->fails_if_slower ? GATE_COULD_NOT_RUN : COMMAND_FAILED;
}

static int judge(const struct settings *settings, char *const operands[2],
                 const result_list sides[2])
{
    static const char *const gates[] = {[GATE_PASSED] = "passed",
                                        [GATE_SLOWER] = COMPARISON_SLOWER,
                                        [GATE_CANNOT_TELL] = COMPARISON_TOO_NOISY,
                                        [GATE_COULD_NOT_RUN] = "could not run"};
    struct comparison_rules rules = settings->rules;
    struct outcome outcome = {0};
    for (int side = 0; side < 2; side++) {
        LIST_EACH (launch, sides[side]) {
            rules.tick_s = fmax(rules.tick_s, launch->origin.clock.tick_s);
            outcome.unfinished =
                launch->bench.complete == FLAG_NO ? launch->origin.file : outcome.unfinished;
        }
    }
    struct result result;
    if (settings->format == OPAL_FORMAT_JSON) {
        host_begin_result(&result, RESULT_COMPARISON, NULL, command_line);
    } else {
        result_clear(&result, RESULT_COMPARISON);
    }
    outcome.gaps = comparison_make(sides, &rules, &result.comparison);
    LIST_EACH (row, result.comparison.results) {
        outcome.rows++;
        outcome.slower += strcmp(row->verdict, COMPARISON_SLOWER) == 0;
        outcome.too_noisy += strcmp(row->verdict, COMPARISON_TOO_NOISY) == 0;
    }
    const enum gate gate = settings->fails_if_slower ? gate_of(&outcome) : GATE_PASSED;
    result.comparison.gate = memory_copy_text(settings->fails_if_slower ? gates[gate] : NULL);
    const int status = write_comparison(settings, &result, operands, sides);
    result_free(&result);
    if (status != COMMAND_OK) {
        return failure_of(settings);
    }
    if (gate == GATE_PASSED) {
        add_notes(&outcome, sides, rules.assumed_spread);
    } else {
        explain_gate(&outcome, fmax(rules.margin, rules.threshold));
    }
    return gate;
}

static int run(int argc, char **argv)
{
    static const struct option words[] = {{"launches", required_argument, NULL, 'l'},
                                          {"threshold", required_argument, NULL, 't'},
                                          {"spread", required_argument, NULL, 's'},
                                          {"fail-if-slower", no_argument, NULL, 'F'},
                                          {"format", required_argument, NULL, 'f'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"margin", required_argument, NULL, 'm'},
                                          {"help", no_argument, NULL, 'h'},
                                          {NULL, 0, NULL, 0}};
    static const struct command_options options = {":o:h", words, take_option};
    struct settings settings = {.launches = 12, .rules = COMPARISON_USUAL_RULES};
    int status = command_parse(argc, argv, &options, &settings);
    if (status == COMMAND_CONTINUE && !settings.has_format) {
        status = command_format_of(settings.output, "table, csv or json", &settings.format);
    }
    if (status != COMMAND_CONTINUE) {
        return status;
    }
    if (argc - optind != 2) {
        return command_misuse("give two commands or file patterns, each in quotes");
    }
    if (isfinite(settings.rules.margin) && !settings.fails_if_slower) {
        return command_misuse("--margin is for --fail-if-slower");
    }
    if (settings.fails_if_slower && !isfinite(settings.rules.margin)) {
        settings.rules.margin = DEFAULT_MARGIN;
    }
    if (compare_has_file(argv[optind], settings.output) ||
        compare_has_file(argv[optind + 1], settings.output)) {
        return command_misuse("-o would overwrite the result in %s", settings.output);
    }
    if (command_probe(settings.output) != COMMAND_OK) {
        return failure_of(&settings);
    }
    const bool is_saved[] = {compare_names_files(argv[optind]),
                             compare_names_files(argv[optind + 1])};
    settings.rules.in_turns = !is_saved[0] && !is_saved[1];
    result_list sides[2] = {0};
    status = gather_launches(argv + optind, is_saved, settings.launches, sides);
    status = status == COMMAND_OK ? judge(&settings, argv + optind, sides) : failure_of(&settings);
    result_free_list(&sides[0]);
    result_free_list(&sides[1]);
    return status;
}

const struct command subcommand_compare = {
    "compare",
    "say whether one bench command is faster than another",
    "Usage: wtime compare [OPTION...] A B\n"
    "\n"
    "A and B are each a command that ends in 'wtime bench ...', or saved results:\n"
    "a file, or a quoted pattern such as 'before-*.json' with a file a launch.\n"
    "\n"
    "  --launches N      how often to launch each command (12)\n"
    "  --threshold P%    call no smaller change a difference (2%)\n"
    "  --spread P%       how much launches vary, for a side with only one (10%)\n"
    "  --fail-if-slower  exit with status 1 if B is slower in any row; 3 if it cannot\n"
    "                    tell; 4 if it could not run, or B lacks rows\n"
    "  --margin P%       it cannot tell if noise might hide a greater slowdown (30%)\n"
    "  --format FORMAT   table, csv or json; by default, what FILE's name ends in\n"
    "  -o FILE           write there, not to standard output\n"
    "\n"
    "Example:\n"
    "  wtime compare 'mpirun -np 2 wtime bench bcast -m 1M:1M' \\\n"
    "                'mpirun -np 2 wtime bench bcast -m 1M:1M --cold'\n",
    run,
};
