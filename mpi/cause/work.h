/* What the steps of the analysis share. */
#ifndef MPI_CAUSE_WORK_H
#define MPI_CAUSE_WORK_H

#include "mpi/cause/analysis.h"
#include "mpi/cause/moment.h"

enum {
    /* Records that one rank sends at a time, which bounds the memory of the analysis. */
    CAUSE_BATCH = 8192,
};

/* How late the partners of one stay were, on the rank's own clock. */
struct cause_lateness {
    int64_t until_ns; /* the time of the last late post; INT64_MIN if there is none */
    int64_t error_ns;
    int64_t maybe_until_ns; /* the latest that the clocks allow a partner to have posted */
    int32_t rank;           /* that made the post at until_ns */
    uint32_t thread;
};

struct cause_work {
    struct cause_job *job;
    struct cause_lateness **lateness; /* for each held rank, by stay */
    size_t instants;                  /* of the longest log */
    uint64_t threads;                 /* of all ranks */
    uint64_t *by_instant;             /* scratch space, with one value for each instant */
    bool has_failed;
};

/* Null if this process does not hold that rank's data. */
struct cause_rank *cause_find_rank(const struct cause_work *work, int rank);

static inline struct cause_lateness *cause_lateness_of(const struct cause_work *work,
                                                       const struct cause_rank *rank)
{
    return work->lateness[rank - work->job->ranks];
}

#define CAUSE_EACH_RANK(rank, work)                                                                \
    for (struct cause_rank *rank = (work)->job->ranks;                                             \
         rank < (work)->job->ranks + (work)->job->rank_count; rank++)

/* Declares `instant`, the index of each instant of a stay in turn. */
#define CAUSE_EACH_INSTANT(instant, log, stay)                                                     \
    for (size_t instant = cause_log_mark_after(log, (stay)->start_ns);                             \
         instant < cause_log_instants(log) && (log)->marks.items[instant].at_ns <= (stay)->end_ns; \
         instant++)

/* Puts a record among those to be routed. */
#define CAUSE_SEND_LATER(work, list, item) ((work)->has_failed |= !CAUSE_ADD(list, item))

void cause_route(struct cause_work *work, struct cause_list *items, size_t item_size);
#define CAUSE_ROUTE(work, list) cause_route(work, &(list).any, sizeof *(list).items)

void cause_reduce(const struct cause_work *work, uint64_t *values, size_t count,
                  enum cause_operation operation);
uint64_t cause_greatest(const struct cause_work *work, uint64_t value);

/* The instant's owner: the rank to which all ranks send their records about that instant. */
int32_t cause_owner_of(const struct cause_work *work, size_t instant);

/* The index of the thread's first stay whose deadline is at or after this time; or of a later
 * thread's first; or the number of stays. */
size_t cause_first_stay(const struct cause_log *log, uint32_t thread, int64_t time_ns);

/* Null if the stay has no need on that lane. */
const struct cause_need *cause_need_on(const struct cause_log *log, const struct cause_stay *stay,
                                       uint64_t lane);

/* Updates `lateness` with a partner's post that the stay needed. Ignores a post that certainly came
 * after the stay's deadline. */
void cause_note_post(struct cause_lateness *lateness, const struct cause_stay *stay,
                     struct cause_estimate at, int32_t rank, uint32_t thread);

#endif
