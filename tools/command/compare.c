/* wtime compare */
#include "tools/command/compare.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "tools/command/command.h"
#include "tools/command/progress.h"
#include "tools/report/bench_table.h"
#include "tools/result/result.h"

struct settings {
    int64_t launches;
    struct compare_rules rules;
    enum opal_format format;
    bool has_format;
    const char *output;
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
    case 's':
        return command_parse_percent("--spread", value, &settings->rules.assumed_spread);
    case 'o':
        settings->output = value;
        return COMMAND_CONTINUE;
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
                           json_object *const sides[2])
{
    int status = COMMAND_OK;
    for (int side = 0; side < 2 && status == COMMAND_OK; side++) {
        status = is_saved[side] ? compare_load(operands[side], sides[side]) : COMMAND_OK;
    }
    for (int turn = 0; turn < 2 * launches && status == COMMAND_OK; turn++) {
        const int side = (turn + 1) / 2 % 2;
        if (!is_saved[side]) {
            progress_show("launch %d of %d, %c", turn / 2 + 1, (int)launches, 'A' + side);
            status = compare_launch(operands[side], sides[side]);
        }
    }
    progress_clear();
    return status;
}

static void write_comparison(FILE *stream, json_object *rows, char *const operands[2],
                             json_object *const sides[2], enum opal_format format)
{
    static const struct opal_column columns[] = {
        {"collective", "collective", OPAL_TEXT},
        {"ranks", "ranks", OPAL_COUNT},
        {"bytes", "size", OPAL_BYTES},
        {"a_s", "A", OPAL_SECONDS},
        {"b_s", "B", OPAL_SECONDS},
        {"ratio", "B/A", OPAL_PLAIN},
        {"ratio_low", "from", OPAL_PLAIN},
        {"ratio_high", "to", OPAL_PLAIN},
        {"verdict", "B is", OPAL_TEXT},
        {NULL, NULL, OPAL_TEXT},
    };
    if (format == OPAL_FORMAT_JSON) {
        json_object *result = opal_result_new("compare", NULL, command_line);
        json_object_object_add(result, "results", json_object_get(rows));
        opal_result_write(stream, result);
        json_object_put(result);
        return;
    }
    for (int side = 0; side < 2 && format == OPAL_FORMAT_TABLE; side++) {
        const size_t launches = opal_json_length(sides[side]);
        fprintf(stream, "%c, %zu launch%s: ", 'A' + side, launches, launches == 1 ? "" : "es");
        opal_write_text(stream, operands[side], format);
        fputs(side == 0 ? "\n" : "\n\n", stream);
    }
    opal_json_table_write(stream, rows, SIZE_MAX, columns, format);
}

static int judge(const struct settings *settings, char *const operands[2],
                 json_object *const sides[2])
{
    size_t unmatched = 0;
    size_t slower = 0;
    struct compare_rules rules = settings->rules;
    const json_object *unfinished = NULL;
    for (int side = 0; side < 2; side++) {
        for (size_t i = 0; i < opal_json_length(sides[side]); i++) {
            const json_object *launch = opal_json_at(sides[side], i);
            rules.tick_s =
                fmax(rules.tick_s, opal_json_amount(opal_json_get(launch, "clock"), "tick_s"));
            unfinished = bench_is_unfinished(launch) ? launch : unfinished;
        }
    }
    json_object *rows = compare_launches(sides[0], sides[1], &rules, &unmatched);
    const size_t count = opal_json_length(rows);
    for (size_t i = 0; i < count; i++) {
        slower += strcmp(opal_json_text(opal_json_at(rows, i), "verdict"), "slower") == 0;
    }
    struct opal_output output;
    int status = count > 0
                     ? command_open(&output, settings->output)
                     : command_fail("A and B have no collective, size and rank count in common");
    if (count > 0 && status == COMMAND_OK) {
        write_comparison(output.stream, rows, operands, sides, settings->format);
        status = command_commit(&output);
    }
    json_object_put(rows);
    if (status != COMMAND_OK) {
        return status;
    }
    if (unfinished != NULL) {
        command_note("%s is from a run that did not finish", opal_json_text(unfinished, "file"));
        if (settings->fails_if_slower) {
            return COMMAND_FAILED;
        }
    }
    if (unmatched > 0) {
        command_note("%zu rows that only one side has are left out", unmatched);
    }
    if (opal_json_length(sides[0]) == 1 || opal_json_length(sides[1]) == 1) {
        command_note("one launch cannot show how launches vary, so a --spread of %g%% is assumed",
                     100 * settings->rules.assumed_spread);
    }
    return settings->fails_if_slower && slower > 0
               ? command_fail("B is slower in %zu of %zu rows", slower, count)
               : COMMAND_OK;
}

static int run(int argc, char **argv)
{
    static const struct option words[] = {
        {"launches", required_argument, NULL, 'l'}, {"threshold", required_argument, NULL, 't'},
        {"spread", required_argument, NULL, 's'},   {"fail-if-slower", no_argument, NULL, 'F'},
        {"format", required_argument, NULL, 'f'},   {"output", required_argument, NULL, 'o'},
        {"help", no_argument, NULL, 'h'},           {NULL, 0, NULL, 0}};
    static const struct command_options options = {":o:h", words, take_option};
    struct settings settings = {.launches = 12,
                                .rules = {.threshold = 0.02, .assumed_spread = 0.1}};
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
    if (command_is_same_file(argv[optind], settings.output) ||
        command_is_same_file(argv[optind + 1], settings.output)) {
        return command_misuse("-o would overwrite the result in %s", settings.output);
    }
    if (command_probe(settings.output) != COMMAND_OK) {
        return COMMAND_FAILED;
    }
    const bool is_saved[] = {compare_names_files(argv[optind]),
                             compare_names_files(argv[optind + 1])};
    settings.rules.in_turns = !is_saved[0] && !is_saved[1];
    json_object *const sides[] = {json_object_new_array(), json_object_new_array()};
    status = gather_launches(argv + optind, is_saved, settings.launches, sides);
    status = status == COMMAND_OK ? judge(&settings, argv + optind, sides) : status;
    json_object_put(sides[0]);
    json_object_put(sides[1]);
    return status;
}

const struct command command_compare = {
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
    "  --fail-if-slower  exit with status 1 if B is slower in any row\n"
    "  --format FORMAT   table, csv or json; by default, what FILE's name ends in\n"
    "  -o FILE           write there, not to standard output\n"
    "\n"
    "Example:\n"
    "  wtime compare 'mpirun -np 2 wtime bench bcast -m 1M:1M' \\\n"
    "                'mpirun -np 2 wtime bench bcast -m 1M:1M --cold'\n",
    run,
};
