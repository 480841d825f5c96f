/* Lists of sizes or counts, as they are typed: 8,64,4k or 2:64. */
#ifndef MPI_BENCH_SERIES_H
#define MPI_BENCH_SERIES_H

#include <stddef.h>
#include <stdint.h>

enum {
    BENCH_MOST_ITEMS = 256 /* in any list that is typed */
};

struct bench_series {
    int64_t values[BENCH_MOST_ITEMS];
    size_t count;
    bool is_listed; /* each value was asked for */
};

struct bench_series_rules {
    const char *option;
    const char *example;
    bool (*parse)(const char *text, int64_t *value);
    int64_t smallest; /* the defaults for a MIN or a MAX that is left out */
    int64_t largest;
    bool lone_is_list; /* otherwise a lone value is a MAX */
};

/* MIN:MAX gives MIN, 2 MIN, 4 MIN and so on; A,B,C is taken as it is. Returns a command status. */
int bench_series_parse(struct bench_series *series, const struct bench_series_rules *rules,
                       const char *value);

void bench_series_double(struct bench_series *series, int64_t smallest, int64_t largest);

bool bench_series_has(const struct bench_series *series, int64_t value);

/* Adds the value unless it is there already. False if there is no room. */
bool bench_series_add(struct bench_series *series, int64_t value);

#endif
