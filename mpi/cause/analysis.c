#include "mpi/cause/analysis.h"

#include <stdlib.h>

#include "mpi/cause/doubts.h"
#include "mpi/cause/peers.h"
#include "mpi/cause/tally.h"
#include "mpi/cause/teams.h"
#include "opal/base/arithmetic.h"

static int by_thread_and_time(const void *left, const void *right)
{
    const struct cause_stay *a = left;
    const struct cause_stay *b = right;
    CAUSE_ORDER_BY(a->thread, b->thread)
    CAUSE_ORDER_BY(a->start_ns, b->start_ns)
    return 0;
}

/* Sorts the stays by thread and time. Binary search needs each thread's deadlines in order too, so
 * a call made between two polls of a loop is given the polls' later deadline. */
static void put_in_order(struct cause_log *log)
{
    CAUSE_SORT(log->stays, by_thread_and_time);
    CAUSE_EACH (stay, log->stays) {
        if (stay > log->stays.items && stay[-1].thread == stay->thread) {
            stay->deadline_ns = OPAL_MAX(stay->deadline_ns, stay[-1].deadline_ns);
        }
    }
}

static void prepare_rank(struct cause_work *work, const struct cause_rank *rank, int level)
{
    struct cause_log *log = rank->log;
    cause_log_thin(log, level);
    put_in_order(log);
    struct cause_lateness *lateness = malloc((log->stays.count + 1) * sizeof *lateness);
    for (size_t i = 0; lateness != nullptr && i < log->stays.count; i++) {
        lateness[i] = (struct cause_lateness){.until_ns = INT64_MIN, .maybe_until_ns = INT64_MIN};
    }
    work->lateness[rank - work->job->ranks] = lateness;
    work->has_failed |= lateness == nullptr || log->marks.count == 0;
    work->instants = OPAL_MAX(work->instants, cause_log_instants(log));
    work->threads += log->threads;
}

/* Allocates the work space, and thins all logs to the highest level that any has, so that they have
 * the same instants. False in all processes if one failed. */
static bool prepare(struct cause_work *work)
{
    uint64_t level = 0;
    CAUSE_EACH_RANK (rank, work) {
        level = OPAL_MAX(level, (uint64_t)rank->log->level);
    }
    level = cause_greatest(work, level);
    work->lateness = calloc(work->job->rank_count + 1, sizeof(void *));
    work->by_instant = malloc((CAUSE_MOST_INSTANTS + 1) * sizeof *work->by_instant);
    work->has_failed = work->lateness == nullptr || work->by_instant == nullptr;
    CAUSE_EACH_RANK (rank, work) {
        if (!work->has_failed) {
            prepare_rank(work, rank, (int)level);
        }
    }
    uint64_t greatest[] = {work->has_failed, work->instants};
    cause_reduce(work, greatest, OPAL_COUNT_OF(greatest), CAUSE_MAX);
    cause_reduce(work, &work->threads, 1, CAUSE_SUM);
    work->instants = greatest[1];
    return !work->has_failed && !greatest[0];
}

bool cause_analyse(struct cause_job *job)
{
    struct cause_work work = {.job = job};
    bool is_done = prepare(&work);
    if (is_done) {
        cause_find_doubts(&work);
        cause_find_late_peers(&work);
        cause_find_late_members(&work);
        cause_tally(&work);
        is_done = !cause_greatest(&work, work.has_failed);
    }
    for (size_t i = 0; work.lateness != nullptr && i < job->rank_count; i++) {
        free(work.lateness[i]);
    }
    free(work.lateness);
    free(work.by_instant);
    return is_done;
}

void cause_findings_free(struct cause_findings *findings)
{
    opal_map_free(&findings->by_cause);
    opal_map_free(&findings->by_partner);
    cause_list_free(&findings->history.any);
    cause_list_free(&findings->stretches.any);
    *findings = (struct cause_findings){};
}
