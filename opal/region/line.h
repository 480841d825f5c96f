/* One region's line in a report. What was not measured is not a number. */
#ifndef OPAL_REGION_LINE_H
#define OPAL_REGION_LINE_H

/* X(member, heading for one process, heading for several ranks, unit). A column with a null heading
 * is only in CSV. */
#define OPAL_REGION_TOTALS(X)                                                                      \
    X(depth, NULL, NULL, OPAL_COUNT)                                                               \
    X(count, "count", "count", OPAL_COUNT)                                                         \
    X(total_s, "total", NULL, OPAL_SECONDS)                                                        \
    X(self_s, "self", NULL, OPAL_SECONDS)                                                          \
    X(min_s, "min", NULL, OPAL_SECONDS)                                                            \
    X(max_s, "max", NULL, OPAL_SECONDS)                                                            \
    X(user_s, "user", NULL, OPAL_SECONDS)                                                          \
    X(system_s, "system", NULL, OPAL_SECONDS)                                                      \
    X(mpi_s, "in MPI", NULL, OPAL_SECONDS)

/* The columns that only a report of several ranks has. */
#define OPAL_REGION_SPREAD(X)                                                                      \
    X(ranks, NULL, "ranks", OPAL_COUNT)                                                            \
    X(rank_min_s, NULL, "min", OPAL_SECONDS)                                                       \
    X(min_rank, NULL, "min on", OPAL_COUNT)                                                        \
    X(rank_mean_s, NULL, "mean", OPAL_SECONDS)                                                     \
    X(rank_max_s, NULL, "max", OPAL_SECONDS)                                                       \
    X(max_rank, NULL, "max on", OPAL_COUNT)                                                        \
    X(imbalance, NULL, "imbalance", OPAL_SHARE)                                                    \
    X(mpi_share, NULL, "in MPI", OPAL_SHARE)                                                       \
    X(cpu_min_s, NULL, "CPU min", OPAL_SECONDS)                                                    \
    X(cpu_min_rank, NULL, "CPU min on", OPAL_COUNT)                                                \
    X(cpu_mean_s, NULL, "CPU mean", OPAL_SECONDS)                                                  \
    X(cpu_max_s, NULL, "CPU max", OPAL_SECONDS)                                                    \
    X(cpu_max_rank, NULL, "CPU max on", OPAL_COUNT)                                                \
    X(cpu_imbalance, NULL, "CPU imbalance", OPAL_SHARE)                                            \
    X(self_mpi_s, NULL, NULL, OPAL_SECONDS)

#define OPAL_REGION_MEMBER(member, heading_alone, heading, unit) double member;
struct opal_region_line {
    OPAL_REGION_TOTALS(OPAL_REGION_MEMBER)
    OPAL_REGION_SPREAD(OPAL_REGION_MEMBER)
};

#endif
