#include "mpi/cause/history.h"

#include "opal/base/arithmetic.h"

void cause_begin_history(struct cause_work *work, struct cause_rank *rank)
{
    for (size_t instant = 0; instant < cause_log_instants(rank->log); instant++) {
        const struct cause_mark *mark = &rank->log->marks.items[instant];
        const struct cause_sight sight = {.state = mark->is_paused ? CAUSE_PAUSED : CAUSE_OUTSIDE,
                                          .site = mark->site_after,
                                          .other = mark->site_before,
                                          .region = mark->region};
        work->has_failed |= !CAUSE_ADD(rank->findings.history, &sight);
    }
}

struct cause_sight *cause_sight_of(const struct cause_rank *rank, uint32_t thread, size_t instant)
{
    return thread == 0 && instant < rank->findings.history.count
               ? &rank->findings.history.items[instant]
               : nullptr;
}

static int by_place(const void *left, const void *right)
{
    const struct cause_stretch *a = left;
    const struct cause_stretch *b = right;
    CAUSE_ORDER_BY(a->site_before, b->site_before)
    CAUSE_ORDER_BY(a->site_after, b->site_after)
    CAUSE_ORDER_BY(a->region, b->region)
    return 0;
}

static int longest_first(const void *left, const void *right)
{
    CAUSE_ORDER_BY(((const struct cause_stretch *)right)->time_ns,
                   ((const struct cause_stretch *)left)->time_ns)
    return by_place(left, right);
}

static void add_up_stretches(struct cause_work *work, struct cause_rank *rank)
{
    struct cause_findings *findings = &rank->findings;
    CAUSE_EACH (sight, findings->history) {
        const struct cause_stretch stretch = {.site_before = sight->other,
                                              .site_after = sight->site,
                                              .region = sight->region,
                                              .time_ns = cause_period_ns(rank->log->level)};
        work->has_failed |=
            sight->state == CAUSE_OUTSIDE && !CAUSE_ADD(findings->stretches, &stretch);
    }
    CAUSE_SORT(findings->stretches, by_place);
    size_t kept = 0;
    CAUSE_EACH (stretch, findings->stretches) {
        if (kept > 0 && by_place(&findings->stretches.items[kept - 1], stretch) == 0) {
            findings->stretches.items[kept - 1].time_ns += stretch->time_ns;
        } else {
            findings->stretches.items[kept++] = *stretch;
        }
    }
    findings->stretches.count = kept;
    CAUSE_SORT(findings->stretches, longest_first);
    findings->stretches.count = OPAL_MIN(kept, work->job->most_sights / 4);
}

void cause_end_history(struct cause_work *work, struct cause_rank *rank)
{
    struct cause_findings *findings = &rank->findings;
    const int own_level = rank->log->level;
    int level = own_level;
    add_up_stretches(work, rank);
    while (work->instants >> (level - own_level) > work->job->most_sights) {
        level++;
    }
    size_t kept = 0;
    for (size_t index = 0;
         (index = cause_instant_below(level, kept, own_level)) < findings->history.count;) {
        findings->history.items[kept++] = findings->history.items[index];
    }
    findings->history.count = kept;
    findings->history_step_ns = cause_period_ns(level);
}
