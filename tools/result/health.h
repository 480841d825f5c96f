/* What `wtime health` measured, and whom it suspects. docs/file-formats.md explains the fields. */
#ifndef TOOLS_RESULT_HEALTH_H
#define TOOLS_RESULT_HEALTH_H

#include "tools/result/record.h"

struct health_host {
    char *name;
    char *cpu;
    double first_rank;
    double ranks;
    double latency_s; /* the median of its links */
    double megabytes_per_s;
    double noise; /* of its worst core */
    double work_s;
    double memory_megabytes_per_s;
    double clock_offset_s;
    double drift_ppm;
    double drift_error_ppm;
    double clock_cost_s;
};

struct health_core {
    double rank;
    double host; /* its place in hosts */
    char *binding;
    double noise;
    double interruptions_per_s;
    double longest_s;
    double work_s;
};

struct health_link {
    double host;
    double peer;
    double latency_s;
    double out_megabytes_per_s;
    double back_megabytes_per_s;
};

struct health_suspect {
    char *host;
    char *peer; /* null unless it is the link between the two */
    char *measure;
    char *reason;
};

struct health {
    char *verdict;
    double looks;
    LIST_OF(struct health_suspect) suspects;
    LIST_OF(struct health_host) hosts;
    LIST_OF(struct health_core) cores;
    LIST_OF(struct health_link) links;
};

extern const struct record health_record;
extern const struct record health_host_record;
extern const struct record health_core_record;
extern const struct record health_link_record;
extern const struct record health_suspect_record;

#endif
