/* What `wtime tune` found. docs/file-formats.md explains the fields. */
#ifndef TOOLS_RESULT_TUNING_H
#define TOOLS_RESULT_TUNING_H

#include "tools/result/record.h"

struct tuning_row {
    char *collective;
    double ranks;
    double bytes;
    double tried;
    double default_s;
    char *algorithm; /* null, like the rest, where the default stays */
    double tuned_s;
    double ratio;
    double ratio_low;
    double ratio_high;
};

struct tuning {
    char *summary;
    char *use; /* the shell's line */
    text_list notes;
    LIST_OF(struct tuning_row) results;
};

extern const struct record tuning_record;
extern const struct record tuning_row_record;

#endif
