/* Finds the figures that stand out in one look, which is one round of measurements of all hosts by
 * `wtime health`. Each figure is judged against the user's limit, and against the usual value: the
 * one that a quarter of the comparable figures are better than. */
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
    bool is_against_limit; /* `against` is a limit, and not the usual value */
};
typedef LIST_OF(struct fault) fault_list;

static inline bool fault_is_of_link(const struct fault *fault)
{
    return fault->measure <= FAULT_BANDWIDTH;
}

/* Fills in each host's figures from its cores and its links, and makes the clock figures relative
 * to their median over the hosts. Call it once for each look. */
void faults_summarise_hosts(struct health *health);

/* A limit of NaN means no limit. The faults are sorted by measure and index. */
fault_list faults_find(const struct health *health, const double limits[FAULT_MEASURES]);

/* Keeps only those that an earlier look found too. */
void faults_confirm(fault_list *faults, const fault_list *earlier);

/* How many hosts have no other of their CPU and number of ranks to be compared with. */
size_t faults_unmatched_hosts(const struct health *health);

#endif
