/* Bench rows in the columns and units of OSU's benchmarks, which are all of means. */
#ifndef TOOLS_REPORT_OSU_TABLE_H
#define TOOLS_REPORT_OSU_TABLE_H

#include <stdio.h>

#include "tools/result/bench.h"

enum {
    OSU_TAILS = 3
};
extern const char *const osu_tails[OSU_TAILS]; /* the percentiles that a row has */

/* OSU's flags. */
struct osu_columns {
    bool is_full;            /* -f */
    size_t tails[OSU_TAILS]; /* -z: places in osu_tails */
    size_t tail_count;
    bool hides_rate; /* -R 0 */
};

/* One row, under headings if it starts a new series. */
void osu_write_row(FILE *stream, const struct bench *bench, size_t index,
                   struct osu_columns columns);

#endif
