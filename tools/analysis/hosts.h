/* The ranks of a profile, added up host by host. */
#ifndef TOOLS_ANALYSIS_HOSTS_H
#define TOOLS_ANALYSIS_HOSTS_H

#include "tools/analysis/shares.h"

struct host_row {
    char *host;
    double ranks;
    double first_rank;
    double outside_share;
    double communicating_share;
    double wait_share;
    double undecided_share;
    double caused_wait_s;
    struct shares sum;
};
typedef LIST_OF(struct host_row) host_row_list;

extern const struct record host_row_record;

/* The host that was waited for the most comes first. Free the rows as records. */
host_row_list hosts_of(const struct profile *profile);

#endif
