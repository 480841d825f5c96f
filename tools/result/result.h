/* A result of any kind: what one file holds. */
#ifndef TOOLS_RESULT_RESULT_H
#define TOOLS_RESULT_RESULT_H

#include "tools/result/bench.h"
#include "tools/result/comparison.h"
#include "tools/result/health.h"
#include "tools/result/info.h"
#include "tools/result/origin.h"
#include "tools/result/profile.h"
#include "tools/result/tuning.h"

enum {
    RESULT_FORMAT = 1,
    RESULT_MAX_RANKS = 1 << 24,
};

enum result_kind {
    RESULT_BENCH,
    RESULT_PROFILE,
    RESULT_COMPARISON,
    RESULT_INFO,
    RESULT_HEALTH,
    RESULT_TUNING,
    RESULT_KINDS,
};

struct result {
    enum result_kind kind;
    struct origin origin;
    union {
        max_align_t body; /* whichever of these the kind says */
        struct bench bench;
        struct profile profile;
        struct comparison comparison;
        struct info info;
        struct health health;
        struct tuning tuning;
    };
};
typedef LIST_OF(struct result) result_list;

/* By kind. */
extern const struct result_type {
    const char *name; /* in files */
    const struct record *record;
} result_types[RESULT_KINDS];

/* Makes it an empty result of that kind. Frees nothing. */
void result_clear(struct result *result, enum result_kind kind);

void result_free(struct result *result);
void result_free_list(result_list *results);

#endif
