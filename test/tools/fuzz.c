/* For libFuzzer: the readers of typed values and of result files, and all that is done with a
 * result that they accept. */
#include <stdlib.h>

#include "opal/text/parse.h"
#include "tools/analysis/comparison.h"
#include "tools/analysis/merge.h"
#include "tools/analysis/window.h"
#include "tools/page/bench.h"
#include "tools/page/profile.h"
#include "tools/page/verdicts.h"
#include "tools/report/bench_table.h"
#include "tools/report/info_table.h"
#include "tools/report/runs_text.h"
#include "tools/report/summary.h"
#include "tools/report/verdicts.h"
#include "tools/result/parse.h"
#include "tools/result/write.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void show_profile(FILE *stream, const struct result *result)
{
    page_profile(stream, result);
    summary_write(stream, result, SECTION_LONG);
    for (enum section section = 0; section < SECTIONS; section++) {
        section_write(stream, &result->profile, section, SECTION_WHOLE, OPAL_FORMAT_CSV);
    }
}

static void show_part_of(FILE *stream, const struct result *result)
{
    struct result copy = *result;
    struct problem problem;
    const struct profile *profile = &result->profile;
    const struct window window = {
        .from_s = 1e-4,
        .to_s = 10,
        .region = profile->regions.count > 0 ? profile->regions.items->name : nullptr};
    record_copy(&profile_record, &copy.profile, profile);
    if (window_apply(&copy.profile, window, &problem)) {
        show_profile(stream, &copy);
    }
    record_free(&profile_record, &copy.profile);
}

static void use_bench(FILE *stream, const struct result *result)
{
    const struct comparison_rules rules = {
        .threshold = 0.02, .margin = 0.3, .assumed_spread = 0.1, .tick_s = 2e-8, .in_turns = true};
    struct result twice[] = {*result, *result};
    const result_list sides[] = {{.items = twice, .count = 2}, {.items = twice, .count = 2}};
    struct comparison comparison = {};
    page_bench(stream, sides);
    bench_write_histograms(stream, &result->bench.results);
    comparison_make(sides, &rules, &comparison);
    record_free(&comparison_record, &comparison);
}

static void compare_with_itself(FILE *stream, const struct result *result)
{
    const profile_set sets[] = {{.items = &result, .count = 1}, {.items = &result, .count = 1}};
    for (int scales = 0; scales < 2; scales++) {
        struct comparison comparison = {};
        if (scales) {
            runs_scale(sets, 2, false, &comparison);
        } else {
            runs_compare(sets, &COMPARISON_USUAL_RULES, &comparison);
        }
        runs_conclude(&comparison, sets);
        runs_write_tables(stream, &comparison, OPAL_FORMAT_TABLE);
        record_free(&comparison_record, &comparison);
    }
}

static void use_profile(FILE *stream, const struct result *result)
{
    show_profile(stream, result);
    show_part_of(stream, result);
    if (result->profile.ranks.count > 0) {
        compare_with_itself(stream, result);
    }
    if (result->profile.ranks.count == 1) {
        struct result whole;
        struct merge merge = {.whole = &whole.profile};
        result_clear(&whole, RESULT_PROFILE);
        /* As ranks 0 and 1, so that their snapshots meet. */
        for (int rank = 0; rank < 2; rank++) {
            struct profile part;
            record_copy(&profile_record, &part, &result->profile);
            part.ranks.items->rank = rank;
            merge_add(&merge, &part);
            record_free(&profile_record, &part);
        }
        merge_finish(&merge);
        show_profile(stream, &whole);
        show_part_of(stream, &whole);
        result_free(&whole);
    }
}

static void use_result(FILE *stream, const struct result *result)
{
    result_write(stream, result);
    if (result->kind == RESULT_BENCH) {
        use_bench(stream, result);
    } else if (result->kind == RESULT_PROFILE) {
        use_profile(stream, result);
    } else if (result->kind == RESULT_INFO) {
        info_write_tables(stream, result, OPAL_FORMAT_TABLE);
    } else {
        verdict_write(stream, result, OPAL_FORMAT_TABLE);
        page_verdict(stream, result);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *nowhere;
    nowhere = nowhere != nullptr ? nowhere : fopen("/dev/null", "w");
    char *text = calloc(size + 1, 1);
    memcpy(text, data, size);

    int64_t whole = 0;
    double real = 0;
    if ((opal_parse_bytes(text, &whole) && whole < 0) ||
        (opal_parse_count(text, &whole) && whole < 0) ||
        (opal_parse_seconds(text, &real) && !(real >= 0)) ||
        (opal_parse_megabytes_per_s(text, &real) && !(real >= 0)) ||
        (opal_parse_percent(text, &real) && !(real >= 0))) {
        abort();
    }
    struct problem problem;
    struct result result;
    if (result_parse(text, size, &result, &problem)) {
        use_result(nowhere, &result);
        result_free(&result);
    }
    free(text);
    return 0;
}
