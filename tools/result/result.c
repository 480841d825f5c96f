#include "tools/result/result.h"

#include <stdlib.h>

const struct result_type result_types[RESULT_KINDS] = {
    [RESULT_BENCH] = {"bench", &bench_record},
    [RESULT_PROFILE] = {"profile", &profile_record},
    [RESULT_COMPARISON] = {"compare", &comparison_record},
    [RESULT_INFO] = {"info", &info_record},
    [RESULT_HEALTH] = {"health", &health_record},
    [RESULT_TUNING] = {"tune", &tuning_record},
};

void result_clear(struct result *result, enum result_kind kind)
{
    result->kind = kind;
    record_clear(&origin_record, &result->origin);
    record_clear(result_types[kind].record, &result->body);
}

void result_free(struct result *result)
{
    record_free(&origin_record, &result->origin);
    record_free(result_types[result->kind].record, &result->body);
}

void result_free_list(result_list *results)
{
    LIST_EACH (result, *results) {
        result_free(result);
    }
    free(results->items);
    *results = (result_list){};
}
