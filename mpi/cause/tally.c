/* A site's time is exact. Each instant that fell in the site stands for an equal part of it. */
#include "mpi/cause/tally.h"

#include <stdlib.h>

#include "mpi/cause/chains.h"
#include "mpi/cause/company.h"
#include "mpi/cause/history.h"
#include "opal/base/arithmetic.h"

enum {
    /* A wait longer than this many times the clocks' error bound is taken as real, so instants up
     * to its estimated end count as waiting, even those within the bound of that end. */
    CLEAR_WAIT = 8,
};

static enum cause_state verdict_at(const struct cause_stay *stay,
                                   const struct cause_lateness *lateness, int64_t at_ns)
{
    if (stay->flags & CAUSE_DOUBTED) {
        return CAUSE_UNDECIDED;
    }
    if (at_ns < lateness->until_ns &&
        (lateness->until_ns - at_ns > lateness->error_ns ||
         (lateness->until_ns - stay->start_ns) / CLEAR_WAIT > lateness->error_ns)) {
        return CAUSE_WAITING;
    }
    return at_ns < lateness->maybe_until_ns || stay->flags != 0 ? CAUSE_UNDECIDED
                                                                : CAUSE_COMMUNICATING;
}

static struct cause_site *whole_of(struct cause_site *site)
{
    return site->whole != nullptr ? site->whole : site;
}

static void count_samples(struct cause_rank *rank)
{
    CAUSE_EACH (stay, rank->log->stays) {
        CAUSE_EACH_INSTANT (instant, rank->log, stay) {
            if (stay->site != CAUSE_NONE) {
                whole_of(&rank->sites[stay->site])->samples++;
            }
        }
    }
    for (struct cause_site *site = rank->sites; site < rank->sites + rank->site_count; site++) {
        site->undecided_ns = site->may_wait && site->samples == 0 ? site->time_ns : 0;
    }
}

static void book_at(struct cause_site *site, int64_t weight_ns, enum cause_state verdict)
{
    site->time_ns += site->whole != nullptr ? weight_ns : 0;
    site->wait_ns += verdict == CAUSE_WAITING ? weight_ns : 0;
    site->undecided_ns += verdict == CAUSE_UNDECIDED ? weight_ns : 0;
}

static void book(struct cause_work *work, struct cause_rank *rank, const struct cause_stay *stay,
                 const struct cause_waiter *sample, enum cause_state verdict)
{
    struct cause_phase *phase = &rank->findings.phases[cause_phase_of(work, sample->instant)];
    if (!rank->log->marks.items[sample->instant].is_paused) {
        phase->in_mpi++;
        phase->waiting += verdict == CAUSE_WAITING;
        phase->undecided += verdict == CAUSE_UNDECIDED;
    }
    struct cause_site *site = &rank->sites[stay->site];
    struct cause_sight *sight = cause_sight_of(rank, stay->thread, sample->instant);
    book_at(site, sample->weight_ns, verdict);
    if (site->whole != nullptr) {
        book_at(site->whole, sample->weight_ns, verdict);
    }
    if (sight != nullptr && sight->state != CAUSE_PAUSED) {
        *sight = (struct cause_sight){
            .state = verdict, .site = stay->site, .other = CAUSE_NONE, .region = stay->region};
    }
    if (verdict == CAUSE_WAITING) {
        cause_add_share(work, &rank->findings.by_partner, 0, sample->awaited_rank,
                        sample->weight_ns);
        if (stay->region != CAUSE_NONE) {
            rank->region_wait_ns[stay->region] += sample->weight_ns;
        }
    }
}

/* Classifies each instant of each stay, adds it to the rank's figures, and lists those that were
 * waiting. Also counts the waiting threads of each instant in work->by_instant. */
static void judge(struct cause_work *work, struct cause_rank *rank, cause_waiter_list *waiters)
{
    const struct cause_log *log = rank->log;
    CAUSE_EACH (stay, log->stays) {
        const struct cause_lateness *lateness =
            &cause_lateness_of(work, rank)[stay - log->stays.items];
        const struct cause_site *site =
            stay->site != CAUSE_NONE ? whole_of(&rank->sites[stay->site]) : nullptr;
        CAUSE_EACH_INSTANT (instant, log, stay) {
            const enum cause_state verdict =
                verdict_at(stay, lateness, log->marks.items[instant].at_ns);
            const struct cause_waiter sample = {
                .to = cause_owner_of(work, instant),
                .instant = (uint32_t)instant,
                .rank = log->rank,
                .thread = stay->thread,
                .awaited_rank = lateness->rank,
                .awaited_thread = lateness->thread,
                .site = stay->site,
                .weight_ns = site != nullptr ? site->time_ns / site->samples : 0};
            if (site != nullptr) {
                book(work, rank, stay, &sample, verdict);
            }
            if (verdict == CAUSE_WAITING) {
                work->by_instant[instant]++;
                CAUSE_SEND_LATER(work, *waiters, &sample);
            }
        }
    }
}

/* Finds how long the rank computed at the same time as the others, and how long while they all
 * waited (company.h). */
static void survey(struct cause_work *work, struct cause_rank *rank)
{
    const struct cause_log *log = rank->log;
    const int64_t period_ns = cause_period_ns(log->level);
    struct cause_findings *findings = &rank->findings;
    uint32_t *in_mpi = calloc(work->instants + 1, sizeof *in_mpi);
    if (in_mpi == nullptr) {
        work->has_failed = true;
        return;
    }
    CAUSE_EACH (stay, log->stays) {
        CAUSE_EACH_INSTANT (instant, log, stay) {
            in_mpi[instant]++;
        }
    }
    struct cause_company company = {};
    findings->length_ns = (int64_t)work->instants * period_ns;
    for (size_t instant = 0; instant < cause_log_instants(log); instant++) {
        const struct cause_mark *mark = &log->marks.items[instant];
        const bool works = !mark->is_paused && in_mpi[instant] < log->threads;
        findings->instants += !mark->is_paused;
        findings->phases[cause_phase_of(work, instant)].counted +=
            mark->is_paused ? 0 : log->threads;
        findings->clock_error_ns = OPAL_MAX(findings->clock_error_ns, mark->error_ns);
        cause_company_add(&company, works, work->by_instant[instant], work->threads);
    }
    findings->together_ns = (int64_t)company.together * period_ns;
    findings->alone_ns = (int64_t)company.alone * period_ns;
    findings->alone_from_ns = (int64_t)company.alone_from * period_ns;
    free(in_mpi);
}

void cause_tally(struct cause_work *work)
{
    cause_waiter_list waiters = {};
    memset(work->by_instant, 0, work->instants * sizeof *work->by_instant);
    CAUSE_EACH_RANK (rank, work) {
        count_samples(rank);
        cause_begin_history(work, rank);
        judge(work, rank, &waiters);
    }
    cause_reduce(work, work->by_instant, work->instants, CAUSE_SUM);
    CAUSE_EACH_RANK (rank, work) {
        survey(work, rank);
    }
    cause_follow_chains(work, &waiters);
    cause_list_free(&waiters.any);
    CAUSE_EACH_RANK (rank, work) {
        cause_end_history(work, rank);
    }
}
