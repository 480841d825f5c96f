/* From the ranks' snapshots to who waited for whom. docs/architecture.md explains the method.
 *
 * The same code runs in two ways. At MPI_Finalize each process holds one rank, and a network
 * carries the records between them. For a job that did not finish, one process holds all ranks. */
#ifndef MPI_CAUSE_ANALYSIS_H
#define MPI_CAUSE_ANALYSIS_H

#include "mpi/cause/log.h"
#include "opal/base/map.h"

enum {
    CAUSE_PHASES = 20, /* equal parts of the run */
    CAUSE_TEAM_SUMS = 256,
};

enum cause_operation {
    CAUSE_SUM,
    CAUSE_MAX,
    CAUSE_OR,
};

/* All processes make the same calls of these. Both are null where one process holds all ranks. */
struct cause_network {
    /* Moves each item to the process of the rank that its first member, an int32_t, names. False if
     * items were lost here. */
    bool (*route)(void *context, struct cause_list *items, size_t item_size);
    void (*reduce)(void *context, uint64_t *values, size_t count, enum cause_operation operation);
    void *context;
};

/* A call site of one thread. The caller sets the first three. */
struct cause_site {
    int64_t time_ns;
    bool may_wait;
    /* Not null if this is only those calls of another site that one path of callers led to. Its
     * time is then estimated here, and all its figures count for that site too. */
    struct cause_site *whole;
    int64_t samples; /* instants that fell in its calls */
    int64_t wait_ns;
    int64_t undecided_ns;
};

enum cause_state {
    CAUSE_OUTSIDE,
    CAUSE_COMMUNICATING,
    CAUSE_WAITING,
    CAUSE_UNDECIDED,
    CAUSE_PAUSED,
    CAUSE_STATES,
};

/* What a rank's first thread was doing at one instant. */
struct cause_sight {
    uint32_t state;
    uint32_t site;  /* of its call; outside MPI, of the next one */
    uint32_t other; /* outside MPI, the site before; when waiting, the rank that caused it */
    uint32_t region;
};

/* Time outside MPI, between two calls and in one region. */
struct cause_stretch {
    uint32_t site_before;
    uint32_t site_after;
    uint32_t region;
    int64_t time_ns;
};

/* Waiting that goes back to one rank. */
struct cause_share {
    uint32_t site;
    int rank;
    int64_t wait_ns;
};

/* The first four count instants, once for each thread. */
struct cause_phase {
    int64_t counted;
    int64_t in_mpi;
    int64_t waiting;
    int64_t undecided;
    int64_t caused_ns; /* by computing */
};

struct cause_findings {
    int64_t instants;            /* while the rank was not paused */
    int64_t length_ns;           /* of all the phases */
    int64_t caused_ns;           /* waiting in chains that end at this rank */
    int64_t caused_computing_ns; /* the part when it was outside MPI, and held up other ranks */
    int64_t caused_in_mpi_ns;
    int64_t together_ns; /* outside MPI, while hardly anybody was waiting */
    int64_t alone_ns;    /* the longest stretch in which everybody else was waiting */
    int64_t alone_from_ns;
    int64_t clock_error_ns;
    struct opal_map by_cause;   /* of struct cause_share, by site and rank */
    struct opal_map by_partner; /* the same by the rank directly waited for, without sites */
    struct cause_phase phases[CAUSE_PHASES];
    /* One for each instant; in the end, as many as the size of the job allows. */
    CAUSE_LIST_OF(struct cause_sight) history;
    int64_t history_step_ns;
    CAUSE_LIST_OF(struct cause_stretch) stretches; /* the longest, first */
};

/* One rank. The caller supplies all but `findings`, which starts zeroed. */
struct cause_rank {
    struct cause_log *log;
    struct cause_site *sites; /* for every site that a stay names */
    int64_t *region_wait_ns;  /* likewise; zeroed */
    size_t site_count;
    /* If the job has finished: the last number of each lasting lane, to check that both ends have
     * seen the same operations. */
    cause_need_list totals;
    uint64_t team_sums[CAUSE_TEAM_SUMS];
    /* If it has not: the own time up to which all the rank's posts are known. */
    int64_t known_until_ns;
    struct cause_findings findings;
};

struct cause_job {
    int size;
    bool has_finished;
    size_t most_sights;       /* in one rank's history; it keeps a quarter as many stretches */
    struct cause_rank *ranks; /* those that this process holds, in order */
    size_t rank_count;
    struct cause_network network;
};

/* Adds a team's lane to the sums. The weights of a team's members add up to zero, and so do the
 * sums if all members have seen as many operations. */
void cause_add_team(uint64_t sums[CAUSE_TEAM_SUMS], const struct cause_lane *lane, int64_t weight);

/* Fills in the sites, the regions and the findings. False, in all processes, if one lacked memory
 * or had lost its log; none of the results may then be used. The logs are thinned and reordered. */
bool cause_analyse(struct cause_job *job);

void cause_findings_free(struct cause_findings *findings);

#endif
