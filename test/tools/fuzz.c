/* For libFuzzer: the readers of typed values and of result files, and all that is done with a
 * result that they accept. */
#include <stdlib.h>

#include "opal/text/parse.h"
#include "tools/analysis/merge.h"
#include "tools/command/compare.h"
#include "tools/report/page.h"
#include "tools/report/summary.h"
#include "tools/result/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void show_profile(FILE *stream, const json_object *profile)
{
    page_profile(stream, profile);
    profile_write_summary(stream, profile, true);
    for (const struct profile_section *section = profile_sections; section->key != NULL;
         section++) {
        profile_write_section(stream, profile, section, SIZE_MAX, OPAL_FORMAT_CSV);
    }
}

static void use_result(FILE *stream, json_object *result)
{
    json_object *other = json_object_new_object();
    if (strcmp(opal_json_text(result, "kind"), "bench") == 0) {
        const struct compare_rules rules = {0.02, 0.1, 2e-8, true};
        json_object *twice = opal_json_add_array(other, "twice");
        size_t unmatched = 0;
        json_object_array_add(twice, json_object_get(result));
        json_object_array_add(twice, json_object_get(result));
        page_bench(stream, twice);
        json_object_put(compare_launches(twice, twice, &rules, &unmatched));
    } else {
        struct profile_merge merge = {0};
        profile_merge_add(&merge, result);
        profile_merge_add(&merge, result);
        profile_merge_finish(&merge, other);
        show_profile(stream, other);
        show_profile(stream, result);
    }
    json_object_put(other);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static FILE *nowhere;
    nowhere = nowhere != NULL ? nowhere : fopen("/dev/null", "w");
    char *text = calloc(size + 1, 1);
    memcpy(text, data, size);

    int64_t whole = 0;
    double real = 0;
    if ((opal_parse_bytes(text, &whole) && whole < 0) ||
        (opal_parse_count(text, &whole) && whole < 0) ||
        (opal_parse_seconds(text, &real) && !(real >= 0)) ||
        (opal_parse_percent(text, &real) && !(real >= 0))) {
        abort();
    }
    struct opal_problem problem;
    json_object *result = opal_result_parse(text, size, &problem);
    if (result != NULL) {
        use_result(nowhere, result);
    }
    json_object_put(result);
    free(text);
    return 0;
}
