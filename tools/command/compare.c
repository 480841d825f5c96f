/* wtime compare */
#include <stdlib.h>
#include <string.h>

#include "tools/analysis/comparison.h"
#include "tools/command/compare_profiles.h"
#include "tools/command/compare_sides.h"
#include "tools/command/files.h"
#include "tools/command/options.h"
#include "tools/command/progress.h"
#include "tools/command/subcommands.h"
#include "tools/host/origin.h"
#include "tools/page/page.h"
#include "tools/page/verdicts.h"
#include "tools/report/verdicts.h"

/* What --fail-if-slower exits with. */
enum gate {
    GATE_PASSED = COMMAND_OK,
    GATE_SLOWER = COMMAND_FAILED,
    GATE_CANNOT_TELL = 3,
    GATE_COULD_NOT_RUN = 4,
};

static constexpr double DEFAULT_MARGIN = 0.3;
#define TWO_SIDES "give two commands or file patterns, each in quotes"
#define FORMATS "table, csv, json or html"

struct settings {
    int64_t launches;
    struct comparison_rules rules;
    enum opal_format format;
    bool has_format;
    const char *output;
    char path[PATH_MAX];
    bool fails_if_slower;
    bool is_weak;
};

/* What the operands name: two sides, or for a study of scaling any number. */
struct sides {
    char *const *operands;
    result_list *launches;
    size_t count;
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
        return command_parse_format(value, FORMATS, &settings->format);
    case 'w':
        settings->is_weak = true;
        return COMMAND_CONTINUE;
    default:
        settings->fails_if_slower = true;
        return COMMAND_CONTINUE;
    }
}

/* In the order ABBA ABBA, so that a machine that slows down or speeds up favours neither. */
static int gather_launches(const struct sides *sides, struct settings *settings)
{
    bool is_command[2] = {false, false};
    int status = COMMAND_OK;
    for (size_t side = 0; side < sides->count && status == COMMAND_OK; side++) {
        if (compare_names_files(sides->operands[side])) {
            status = compare_load(sides->operands[side], &sides->launches[side]);
        } else if (sides->count == 2) {
            is_command[side] = true;
        } else {
            status = command_misuse(TWO_SIDES);
        }
    }
    settings->rules.in_turns = is_command[0] && is_command[1];
    for (int turn = 0; turn < 2 * settings->launches && status == COMMAND_OK; turn++) {
        const int side = (turn + 1) / 2 % 2;
        if (is_command[side]) {
            progress_show("launch %d of %d, %c", turn / 2 + 1, (int)settings->launches, 'A' + side);
            status = compare_launch(sides->operands[side], &sides->launches[side]);
        }
    }
    progress_clear();
    return status;
}

static int check_kinds(const struct sides *sides, const struct settings *settings)
{
    const struct result *first = sides->launches->items;
    for (size_t side = 0; side < sides->count; side++) {
        LIST_EACH (launch, sides->launches[side]) {
            if (launch->kind != first->kind) {
                return command_fail("%s is of the kind %s, and %s of the kind %s",
                                    first->origin.file, result_types[first->kind].name,
                                    launch->origin.file, result_types[launch->kind].name);
            }
        }
    }
    if (first->kind == RESULT_BENCH && (sides->count != 2 || settings->is_weak)) {
        return command_misuse(settings->is_weak ? "--weak is for profiles" : TWO_SIDES);
    }
    return COMMAND_OK;
}

static void name_sides(FILE *stream, const struct sides *sides, enum opal_format format)
{
    for (int side = 0; side < 2; side++) {
        const result_list *launches = &sides->launches[side];
        const char *label = launches->items->origin.label;
        char *line = memory_format("%c, %zu launch%s: %s%s%s", 'A' + side, launches->count,
                                   launches->count == 1 ? "" : "es", sides->operands[side],
                                   label != nullptr ? ", labelled " : "", or_empty(label));
        table_write_line(stream, "p", line, format);
        free(line);
    }
    fputs(format == OPAL_FORMAT_TABLE ? "\n" : "", stream);
}

static int write_comparison(const struct settings *settings, const struct result *result,
                            const struct sides *sides)
{
    const bool is_of_benches = result->comparison.runs.count == 0;
    struct opal_output output;
    if (is_of_benches && result->comparison.results.count == 0) {
        return command_fail("A and B have no collective, size and rank count in common");
    }
    if (command_open(&output, settings->output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    if (settings->format == OPAL_FORMAT_HTML) {
        page_begin(output.stream, result, 0);
    }
    if (is_of_benches) {
        name_sides(output.stream, sides, settings->format);
    }
    if (settings->format == OPAL_FORMAT_HTML) {
        page_verdict(output.stream, result);
        page_end(output.stream);
    } else {
        verdict_write(output.stream, result, settings->format);
    }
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
    if (outcome->unfinished != nullptr || outcome->gaps.only_in[0] > 0) {
        return GATE_COULD_NOT_RUN;
    }
    return outcome->too_noisy > 0 ? GATE_CANNOT_TELL : GATE_PASSED;
}

static void explain_gate(const struct outcome *outcome, double margin)
{
    const struct bench_row *missing = outcome->gaps.first_only_in_a;
    if (outcome->slower > 0) {
        command_note("B is slower in %zu of %zu rows", outcome->slower, outcome->rows);
    } else if (outcome->unfinished != nullptr) {
        command_note("could not run: %s is from a run that did not finish", outcome->unfinished);
    } else if (missing != nullptr) {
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
    if (outcome->unfinished != nullptr) {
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

static int failure_of(const struct settings *settings, int status)
{
    return settings->fails_if_slower && status == COMMAND_FAILED ? GATE_COULD_NOT_RUN : status;
}

/* Fills in the comparison, and what the gate needs to know of the launches. */
static int compare(const struct settings *settings, const struct sides *sides,
                   struct comparison *comparison, struct outcome *outcome)
{
    struct comparison_rules rules = settings->rules;
    if (sides->launches->items->kind == RESULT_PROFILE) {
        const int status =
            compare_profiles(sides->launches, sides->count, &rules, settings->is_weak, comparison);
        return comparison->scaling != nullptr && settings->fails_if_slower
                   ? command_fail("could not run: the profiles differ in their numbers of ranks")
                   : status;
    }
    for (int side = 0; side < 2; side++) {
        LIST_EACH (launch, sides->launches[side]) {
            rules.tick_s = fmax(rules.tick_s, launch->origin.clock.tick_s);
            outcome->unfinished =
                launch->bench.complete == FLAG_NO ? launch->origin.file : outcome->unfinished;
        }
    }
    outcome->gaps = comparison_make(sides->launches, &rules, comparison);
    return COMMAND_OK;
}

static int judge(const struct settings *settings, const struct sides *sides)
{
    static const char *const gates[] = {[GATE_PASSED] = "passed",
                                        [GATE_SLOWER] = COMPARISON_SLOWER,
                                        [GATE_CANNOT_TELL] = COMPARISON_TOO_NOISY,
                                        [GATE_COULD_NOT_RUN] = "could not run"};
    const struct comparison_rules *rules = &settings->rules;
    struct outcome outcome = {};
    struct result result;
    if (settings->format == OPAL_FORMAT_JSON || settings->format == OPAL_FORMAT_HTML) {
        host_begin_result(&result, RESULT_COMPARISON, nullptr, command_line);
    } else {
        result_clear(&result, RESULT_COMPARISON);
    }
    int status = compare(settings, sides, &result.comparison, &outcome);
    LIST_EACH (row, result.comparison.results) {
        outcome.rows++;
        outcome.slower += strcmp(row->verdict, COMPARISON_SLOWER) == 0;
        outcome.too_noisy += strcmp(row->verdict, COMPARISON_TOO_NOISY) == 0;
    }
    const enum gate gate = settings->fails_if_slower ? gate_of(&outcome) : GATE_PASSED;
    result.comparison.gate = memory_copy_text(settings->fails_if_slower ? gates[gate] : nullptr);
    status = status == COMMAND_OK ? write_comparison(settings, &result, sides) : status;
    result_free(&result);
    if (status != COMMAND_OK) {
        return failure_of(settings, status);
    }
    if (gate != GATE_PASSED) {
        explain_gate(&outcome, fmax(rules->margin, rules->threshold));
    } else if (outcome.rows > 0) {
        add_notes(&outcome, sides->launches, rules->assumed_spread);
    }
    return gate;
}

static int run(int argc, char **argv)
{
    static const struct option words[] = {{"launches", required_argument, nullptr, 'l'},
                                          {"threshold", required_argument, nullptr, 't'},
                                          {"spread", required_argument, nullptr, 's'},
                                          {"fail-if-slower", no_argument, nullptr, 'F'},
                                          {"format", required_argument, nullptr, 'f'},
                                          {"output", required_argument, nullptr, 'o'},
                                          {"margin", required_argument, nullptr, 'm'},
                                          {"weak", no_argument, nullptr, 'w'},
                                          {"help", no_argument, nullptr, 'h'},
                                          {nullptr, 0, nullptr, 0}};
    static const struct command_options options = {":o:h", words, take_option};
    struct settings settings = {.launches = 12, .rules = COMPARISON_USUAL_RULES};
    int status = command_parse(argc, argv, &options, &settings);
    if (status == COMMAND_CONTINUE && !settings.has_format) {
        status = command_format_of(settings.output, FORMATS, &settings.format);
    }
    if (status != COMMAND_CONTINUE) {
        return status;
    }
    if (argc == optind) {
        return command_misuse(TWO_SIDES);
    }
    if (isfinite(settings.rules.margin) && !settings.fails_if_slower) {
        return command_misuse("--margin is for --fail-if-slower");
    }
    if (settings.fails_if_slower && !isfinite(settings.rules.margin)) {
        settings.rules.margin = DEFAULT_MARGIN;
    }
    for (int i = optind; i < argc; i++) {
        if (compare_has_file(argv[i], settings.output)) {
            return command_misuse("-o would overwrite the result in %s", settings.output);
        }
    }
    if (command_probe(settings.output) != COMMAND_OK) {
        return failure_of(&settings, COMMAND_FAILED);
    }
    const size_t count = (size_t)(argc - optind);
    const struct sides sides = {.operands = argv + optind,
                                .launches = memory_allocate(count, sizeof(result_list)),
                                .count = count};
    status = gather_launches(&sides, &settings);
    status = status == COMMAND_OK ? check_kinds(&sides, &settings) : status;
    status = status == COMMAND_OK ? judge(&settings, &sides) : failure_of(&settings, status);
    for (size_t side = 0; side < count; side++) {
        result_free_list(&sides.launches[side]);
    }
    free(sides.launches);
    return status;
}

const struct command subcommand_compare = {
    "compare",
    "say what changed between two profiles or benches, or how a program scales",
    "Usage: wtime compare [OPTION...] A B\n"
    "       wtime compare [OPTION...] PROFILE.json...\n"
    "\n"
    "A and B are each a command that ends in 'wtime bench ...', or saved results:\n"
    "a file, or a quoted pattern such as 'before-*.json' with a file a launch.\n"
    "Saved profiles are compared by run time, sites, regions and functions. If their\n"
    "numbers of ranks differ, it shows how the program scales.\n"
    "\n"
    "  --launches N      how often to launch each command (12)\n"
    "  --threshold P%    call no smaller change a difference (2%)\n"
    "  --spread P%       how much launches vary, for a side with only one (10%)\n"
    "  --fail-if-slower  exit with status 1 if B is slower in any row; 3 if it cannot\n"
    "                    tell; 4 if it could not run, or B lacks rows\n"
    "  --margin P%       it cannot tell if noise might hide a greater slowdown (30%)\n"
    "  --weak            the work grows with the ranks, so the ideal time is constant\n"
    "  --format FORMAT   table, csv, json or html; by default, what FILE's name ends in\n"
    "  -o FILE           write there, not to standard output\n"
    "\n"
    "Example:\n"
    "  wtime compare 'mpirun -np 2 wtime bench bcast -m 1M:1M' \\\n"
    "                'mpirun -np 2 wtime bench bcast -m 1M:1M --cold'\n",
    run,
};
