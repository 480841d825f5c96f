/* What `wtime info` found. */
#ifndef TOOLS_RESULT_INFO_H
#define TOOLS_RESULT_INFO_H

#include "tools/result/record.h"

/* One clock of the job, against rank 0's. */
struct info_host {
    char *name;
    double first_rank;
    double offset_s;
    double drift_ppm;
    double error_s;
};

struct info_check {
    enum flag passed;
    double reads;
    double backward_steps;
    double worst_deviation_s;
};

struct info_clock {
    char *name;
    double cost_s;
    double resolution_s;
};

struct info {
    LIST_OF(struct info_host) hosts;
    struct info_check self_check;
    LIST_OF(struct info_clock) clocks;
};

extern const struct record info_record;
extern const struct record info_host_record;
extern const struct record info_check_record;
extern const struct record info_clock_record;

#endif
