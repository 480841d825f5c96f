/* Works out who waited for whom from the ranks' snapshots (log.h). docs/architecture.md explains
 * the method.
 *
 * The same code runs in two ways. At MPI_Finalize each process holds the data of one rank, and a
 * network carries records between the processes. For a job that did not finish, one process holds
 * the data of all ranks. */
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

/* Collective operations: all processes must call them in the same order. Both are null where one
 * process holds all ranks. */
struct cause_network {
    /* Moves each item to the process of the rank that its first member, an int32_t, names. False if
     * items were lost here. */
    bool (*route)(void *context, struct cause_list *items, size_t item_size);
    void (*reduce)(void *context, uint64_t *values, size_t count, enum cause_operation operation);
    void *context;
};

/* A call site of one thread. The caller sets time_ns, may_wait and whole. */
struct cause_site {
    int64_t time_ns;
    bool may_wait;
    /* Null for an ordinary site. Otherwise this entry covers only those calls of the site `whole`
     * that came through one chain of callers. The analysis then estimates time_ns, and adds this
     * entry's samples, waiting and undecided time to `whole`. */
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

/* A stretch: the time spent outside MPI between two call sites, in one region. */
struct cause_stretch {
    uint32_t site_before;
    uint32_t site_after;
    uint32_t region;
    int64_t time_ns;
};

/* The part of a site's waiting that is attributed to one rank. */
struct cause_share {
    uint32_t site;
    int rank;
    int64_t wait_ns;
};

/* One of the CAUSE_PHASES parts of the run. The first four members count instants, once for each
 * thread. */
struct cause_phase {
    int64_t counted;
    int64_t in_mpi;
    int64_t waiting;
    int64_t undecided;
    int64_t caused_ns; /* waiting that this rank caused while it was outside MPI */
};

struct cause_findings {
    int64_t instants;  /* while the rank was not paused */
    int64_t length_ns; /* of all the phases together */
    int64_t caused_ns; /* waiting in chains that end at this rank */
    /* The part of caused_ns in which this rank was outside MPI and held up other ranks. */
    int64_t caused_computing_ns;
    int64_t caused_in_mpi_ns;
    int64_t together_ns; /* time outside MPI while at most a quarter of all threads were waiting */
    /* The longest unbroken time outside MPI while all other threads were waiting. */
    int64_t alone_ns;
    int64_t alone_from_ns;
    int64_t clock_error_ns;
    struct opal_map by_cause;   /* of struct cause_share, by site and rank */
    struct opal_map by_partner; /* the same by the rank directly waited for, without sites */
    struct cause_phase phases[CAUSE_PHASES];
    /* One entry for each instant, thinned at the end of the analysis to the job's most_sights. */
    CAUSE_LIST_OF(struct cause_sight) history;
    int64_t history_step_ns;
    CAUSE_LIST_OF(struct cause_stretch) stretches; /* the longest ones, longest first */
};

/* One rank. The caller supplies all but `findings`, which starts zeroed. */
struct cause_rank {
    struct cause_log *log;
    struct cause_site *sites; /* indexed by site; must cover every site that a stay names */
    int64_t *region_wait_ns;  /* indexed by region, likewise; the caller zeroes it */
    size_t site_count;
    /* Only if the job has finished: the number of the last post on each lane that lasts the whole
     * run. It is used to check that both ends of the lane have counted the same operations. */
    cause_need_list totals;
    uint64_t team_sums[CAUSE_TEAM_SUMS];
    /* Only if the job has not finished: the time, on the rank's own clock, up to which all its
     * posts are known. */
    int64_t known_until_ns;
    struct cause_findings findings;
};

struct cause_job {
    int size;
    bool has_finished;
    /* The most entries in a rank's history; a rank keeps a quarter as many stretches. */
    size_t most_sights;
    struct cause_rank *ranks; /* those that this process holds, in order */
    size_t rank_count;
    struct cause_network network;
};

/* Adds a team's lane to a rank's checksums. The weights of a team's members must add up to zero.
 * The checksums then add up to zero over all ranks if every member has counted the same number of
 * operations. */
void cause_add_team(uint64_t sums[CAUSE_TEAM_SUMS], const struct cause_lane *lane, int64_t weight);

/* Fills in the sites, the regions and the findings. False, in all processes, if one lacked memory
 * or had lost its log; none of the results may then be used. The logs are thinned and reordered. */
bool cause_analyse(struct cause_job *job);

void cause_findings_free(struct cause_findings *findings);

#endif
