/* What stands out in one look at the hosts. A figure is judged against the usual one, which a
 * quarter of its kind beat, and against the user's limit. */
#ifndef TOOLS_ANALYSIS_FAULTS_H
#define TOOLS_ANALYSIS_FAULTS_H

#include "tools/result/health.h"

enum fault_measure {
    FAULT_LATENCY,
    FAULT_BANDWIDTH,
    FAULT_NOISE,
    FAULT_WORK,
    FAULT_MEMORY,
    FAULT_CLOCK_OFFSET,
    FAULT_CLOCK_DRIFT,
    FAULT_CLOCK_COST,
    FAULT_MEASURES,
};

struct fault {
    enum fault_measure measure;
    size_t index; /* of the link, for the first two measures; otherwise of the host */
    const struct health_core *core; /* the host's worst, for noise and work */
    double value;
    double against;
    bool is_against_limit; /* and not the usual figure */
};
typedef LIST_OF(struct fault) fault_list;

static inline bool fault_is_of_link(const struct fault *fault)
{
    return fault->measure <= FAULT_BANDWIDTH;
}

/* Fills in each host's figures from its cores and its links, and makes the clocks' figures relative
 * to the middle host's. Once for each look. */
void faults_summarise_hosts(struct health *health);

/* A limit that is not a number is none. The faults are in order of measure and index. */
fault_list faults_find(const struct health *health, const double limits[FAULT_MEASURES]);

/* Keeps only those that an earlier look found too. */
void faults_confirm(fault_list *faults, const fault_list *earlier);

/* How many hosts have no other of their CPU and number of ranks to be compared with. */
size_t faults_unmatched_hosts(const struct health *health);

#endif
