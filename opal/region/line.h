/* One region's line in a report. What was not measured is not a number. */
#ifndef OPAL_REGION_LINE_H
#define OPAL_REGION_LINE_H

/* X(member, heading for one process, heading for several ranks, unit). A column with a null heading
 * is only in CSV. */
#define OPAL_REGION_TOTALS(X)                                                                      \
    X(depth, nullptr, nullptr, OPAL_COUNT)                                                         \
    X(count, "count", "count", OPAL_COUNT)                                                         \
    X(total_s, "total", nullptr, OPAL_SECONDS)                                                     \
    X(self_s, "self", nullptr, OPAL_SECONDS)                                                       \
    X(min_s, "min", nullptr, OPAL_SECONDS)                                                         \
    X(max_s, "max", nullptr, OPAL_SECONDS)                                                         \
    X(user_s, "user", nullptr, OPAL_SECONDS)                                                       \
    X(system_s, "system", nullptr, OPAL_SECONDS)                                                   \
    X(mpi_s, "in MPI", nullptr, OPAL_SECONDS)

/* The columns that only a report of several ranks has. */
#define OPAL_REGION_SPREAD(X)                                                                      \
    X(ranks, nullptr, "ranks", OPAL_COUNT)                                                         \
    X(rank_min_s, nullptr, "min", OPAL_SECONDS)                                                    \
    X(min_rank, nullptr, "min on", OPAL_COUNT)                                                     \
    X(rank_mean_s, nullptr, "mean", OPAL_SECONDS)                                                  \
    X(rank_max_s, nullptr, "max", OPAL_SECONDS)                                                    \
    X(max_rank, nullptr, "max on", OPAL_COUNT)                                                     \
    X(imbalance, nullptr, "imbalance", OPAL_SHARE)                                                 \
    X(mpi_share, nullptr, "in MPI", OPAL_SHARE)                                                    \
    X(cpu_min_s, nullptr, "CPU min", OPAL_SECONDS)                                                 \
    X(cpu_min_rank, nullptr, "CPU min on", OPAL_COUNT)                                             \
    X(cpu_mean_s, nullptr, "CPU mean", OPAL_SECONDS)                                               \
    X(cpu_max_s, nullptr, "CPU max", OPAL_SECONDS)                                                 \
    X(cpu_max_rank, nullptr, "CPU max on", OPAL_COUNT)                                             \
    X(cpu_imbalance, nullptr, "CPU imbalance", OPAL_SHARE)                                         \
    X(self_mpi_s, nullptr, nullptr, OPAL_SECONDS)

#define OPAL_REGION_MEMBER(member, heading_alone, heading, unit) double member;
struct opal_region_line {
    OPAL_REGION_TOTALS(OPAL_REGION_MEMBER)
    OPAL_REGION_SPREAD(OPAL_REGION_MEMBER)
};

#endif
