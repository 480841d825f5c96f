/* Timing several ways of doing one thing, in turns, so that they share the machine's moods. */
#ifndef TEST_PERF_COMPARE_H
#define TEST_PERF_COMPARE_H

#include <stdio.h>
#include <stdlib.h>

#include "test/support/work.h"

enum {
    COMPARE_ROUNDS = 41,
    COMPARE_MOST = 12,
};

struct contender {
    const char *name;
    void (*repeat)(int times);
    double median_ns; /* per repetition */
};

/* Defines a contender's loop. */
#define REPEAT(name, statement)                                                                    \
    static void name(int times)                                                                    \
    {                                                                                              \
        for (int i = 0; i < times; i++) {                                                          \
            statement;                                                                             \
        }                                                                                          \
    }

static inline int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the values. */
static inline double quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return values[(size_t)(share * (double)(count - 1))];
}

static inline void compare(struct contender *contenders, size_t count, int times)
{
    double costs_ns[COMPARE_MOST][COMPARE_ROUNDS];
    for (int round = 0; round < COMPARE_ROUNDS; round++) {
        for (size_t i = 0; i < count; i++) {
            const int64_t start_ns = work_clock_ns(CLOCK_MONOTONIC);
            contenders[i].repeat(times);
            costs_ns[i][round] = (double)(work_clock_ns(CLOCK_MONOTONIC) - start_ns) / times;
        }
    }
    for (size_t i = 0; i < count; i++) {
        contenders[i].median_ns = quantile(costs_ns[i], COMPARE_ROUNDS, 0.5);
    }
}

static inline void print_ratio(const char *what, double ours, const char *peer, double theirs)
{
    printf("  %-36s %9.1f ns  %6.2fx  %s (%.1f ns)\n", what, ours, ours / theirs, peer, theirs);
    fflush(stdout);
}

#endif
