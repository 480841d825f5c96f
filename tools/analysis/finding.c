#include "tools/analysis/finding.h"

#include "tools/analysis/finding_collectives.h"
#include "tools/analysis/finding_ending.h"
#include "tools/analysis/locate.h"
#include "tools/analysis/shares.h"
#include "tools/base/index.h"

/* Communication, a want of cores or undecided time leads the finding from this share of the run on.
 */
static constexpr double LARGE_SHARE = 0.1;
/* The ranks of a slow group are at least this far on the way from the mean work to the greatest. */
static constexpr double GROUP_SHARE = 0.6;
/* Ranks take turns if less of their work than this is done while the others work too. */
static constexpr double TOGETHER_SHARE = 0.05;

const char *const finding_names[FINDING_KINDS] = {
    [FINDING_EARLY_END] = "early end",
    [FINDING_NOT_ANALYSED] = "not analysed",
    [FINDING_UNFINISHED] = "unfinished",
    [FINDING_STUCK] = "stuck",
    [FINDING_HELD_UP] = "held up",
    [FINDING_UNDECIDED] = "undecided",
    [FINDING_SLOW_RANK] = "slow rank",
    [FINDING_SERIAL_PHASE] = "serial phase",
    [FINDING_SLOW_GROUP] = "slow group",
    [FINDING_SLOW_HOSTS] = "slow host",
    [FINDING_CHANGING_RANK] = "changing slow rank",
    [FINDING_TAKING_TURNS] = "taking turns",
    [FINDING_TOO_FEW_CORES] = "too few cores",
    [FINDING_COMMUNICATION] = "communication",
    [FINDING_BALANCED] = "balanced",
};

static double caused_computing_s(const struct profile_rank *rank)
{
    return fmax(rank->caused_computing_s, 0);
}

/* Sums over the ranks. */
struct totals {
    double threads;
    double thread_s; /* the wall time of all threads */
    double caused_computing_s;
    double caused_in_mpi_s;
    double together_s;
    double starved_s;
    double asleep_s;
    struct shares shares;
    const struct profile_rank *busiest; /* null if no rank has any time outside MPI */
    double excess_s;                    /* of its time there, over the mean */
};

static struct totals totals_of(const struct profile *profile)
{
    struct totals totals = {.shares = shares_of(profile)};
    LIST_EACH (rank, profile->ranks) {
        totals.threads += threads_of(rank);
        totals.thread_s += rank->wall_s * threads_of(rank);
        totals.caused_computing_s += caused_computing_s(rank);
        totals.caused_in_mpi_s += fmax(rank->caused_in_mpi_s, 0);
        totals.together_s += fmax(rank->together_s, 0);
        totals.starved_s += fmin(fmax(rank->starved_s, 0), rank->wall_s);
        totals.asleep_s += fmax(rank->wall_s - rank->user_s - rank->system_s - rank->starved_s, 0);
    }
    totals.busiest = rank_with_most(profile, rank_outside_s);
    if (totals.busiest != nullptr) {
        totals.excess_s = rank_outside_s(totals.busiest) -
                          totals.shares.parts_s[SHARE_OUTSIDE] / (double)profile->ranks.count;
    }
    return totals;
}

static double share_of_run(const struct totals *totals, double sum_s)
{
    return totals->thread_s > 0 ? fmin(sum_s / totals->thread_s, 1) : 0;
}

bool finding_blames(const struct finding *finding, const struct profile_rank *rank)
{
    if (finding->kind == FINDING_SLOW_GROUP || finding->kind == FINDING_SLOW_HOSTS) {
        return rank_outside_s(rank) >= finding->least_outside_s;
    }
    return rank == finding->rank &&
           (finding->kind == FINDING_SLOW_RANK || finding->kind == FINDING_SERIAL_PHASE ||
            finding->kind == FINDING_LATE_RANK || finding->kind == FINDING_UNEVEN_WORK);
}

/* Whether no other rank runs on the group's hosts. */
static bool fills_its_hosts(const struct profile *profile, const struct finding *group)
{
    struct index hosts = {};
    bool fills = true;
    LIST_EACH (rank, profile->ranks) {
        if (finding_blames(group, rank)) {
            index_add(&hosts, or_empty(rank->host));
        }
    }
    LIST_EACH (rank, profile->ranks) {
        fills = fills && (finding_blames(group, rank) ||
                          index_find(&hosts, or_empty(rank->host)) == INDEX_ABSENT);
    }
    index_free(&hosts);
    return fills;
}

/* Only the slowest of a group is ever waited for, so the group is found by its work. It is empty if
 * the ranks' whole loads do not differ enough to explain the waiting. */
static size_t find_group(const struct profile *profile, const struct totals *totals,
                         struct finding *group)
{
    const double mean_s = totals->shares.parts_s[SHARE_OUTSIDE] / (double)profile->ranks.count;
    size_t count = 0;
    group->kind = FINDING_SLOW_GROUP;
    group->least_outside_s = mean_s + GROUP_SHARE * totals->excess_s;
    group->caused_s = 0;
    LIST_EACH (rank, profile->ranks) {
        if (finding_blames(group, rank)) {
            group->caused_s += caused_computing_s(rank);
            count++;
        }
    }
    return totals->excess_s >= group->gain_s / 2 && finding_blames(group, group->rank) ? count : 0;
}

static void find_imbalance(const struct profile *profile, const struct totals *totals,
                           struct finding *finding)
{
    finding->rank = rank_with_most(profile, caused_computing_s);
    finding->caused_s = caused_computing_s(finding->rank);
    const double part = finding->caused_s / totals->caused_computing_s;
    struct finding group = *finding;
    const size_t group_size = find_group(profile, totals, &group);
    if (part >= 0.5 && finding->rank->alone_s * (totals->threads - 1) >= finding->caused_s / 2) {
        finding->kind = FINDING_SERIAL_PHASE;
    } else if (group_size > 1) {
        *finding = group;
        finding->kind = fills_its_hosts(profile, &group) ? FINDING_SLOW_HOSTS : FINDING_SLOW_GROUP;
    } else if (group_size == 1 || part >= 2.0 / 3) {
        finding->kind = FINDING_SLOW_RANK;
    } else {
        const bool takes_turns =
            totals->together_s < TOGETHER_SHARE * totals->shares.parts_s[SHARE_OUTSIDE];
        finding->kind = takes_turns ? FINDING_TAKING_TURNS : FINDING_CHANGING_RANK;
        finding->rank = nullptr;
        finding->caused_s = totals->caused_computing_s;
    }
    finding->cost = share_of_run(totals, finding->caused_s);
}

/* Ranks that wait for a core are late at random, which would look like any of the other kinds. */
static void weigh_cores(const struct totals *totals, struct finding *finding)
{
    const struct profile_rank *rank = finding->rank;
    const double starved =
        totals->shares.wall_s > 0 ? totals->starved_s / totals->shares.wall_s : 0;
    const double own =
        rank != nullptr && rank->wall_s > 0 ? fmin(fmax(rank->starved_s, 0) / rank->wall_s, 1) : 0;
    finding->is_starved_alone = own >= LARGE_SHARE && own >= 1.5 * starved;
    finding->starved = finding->is_starved_alone ? own : starved;
    if (finding->starved < LARGE_SHARE || totals->starved_s < FINDING_NOTABLE_S) {
        finding->starved = 0;
        return;
    }
    const double imbalance = share_of_run(totals, totals->caused_computing_s);
    /* Ranks that are late because they sleep, or read files, need no core for that. */
    const bool works_on_cores =
        totals->asleep_s < totals->shares.parts_s[SHARE_OUTSIDE] / 2 || finding->caused_s == 0;
    if (rank == nullptr && finding->absent_rank == nullptr && works_on_cores &&
        starved >= fmax(imbalance, finding->cost / 2)) {
        finding->kind = FINDING_TOO_FEW_CORES;
    }
}

/* A transfer that has begun may still need its partner to come back to MPI. That counts as
 * communicating, but shows as uneven work which nobody seems to wait for. */
static void find_absent_rank(const struct totals *totals, struct finding *finding)
{
    if (totals->busiest != nullptr &&
        totals->excess_s > fmax(2 * finding->gain_s, LARGE_SHARE * totals->busiest->wall_s)) {
        finding->absent_rank = totals->busiest;
        finding->gain_s = totals->excess_s;
    }
}

/* In a region, ranks may have uneven work and wait for each other only after it. */
static void find_uneven_part(const struct profile *profile, const struct totals *totals,
                             struct finding *finding)
{
    if (profile->scope == nullptr || totals->busiest == nullptr) {
        return;
    }
    const double most_s = rank_outside_s(totals->busiest);
    const double chance_s = 2 * sqrt(most_s * profile->history_s);
    if (totals->excess_s > fmax(fmax(LARGE_SHARE * most_s, chance_s), FINDING_NOTABLE_S)) {
        finding->kind = FINDING_UNEVEN_WORK;
        finding->rank = totals->busiest;
        finding->excess = totals->excess_s / (most_s - totals->excess_s);
        finding->gain_s = totals->excess_s;
    }
}

static double communicating_s(const struct profile_figures *figures)
{
    return figures->time_s - figures->wait_s - fmax(figures->undecided_s, 0);
}

static double undecided_s(const struct profile_figures *figures)
{
    return figures->undecided_s;
}

static void locate(const struct profile *profile, struct finding *finding)
{
    if (finding->rank != nullptr && finding->kind != FINDING_UNEVEN_WORK) {
        locate_blame(profile, finding);
    } else if (finding->kind == FINDING_UNDECIDED) {
        locate_largest(profile, undecided_s, finding);
    } else if (finding->kind == FINDING_COMMUNICATION) {
        locate_largest(profile, communicating_s, finding);
    } else {
        locate_largest(profile, finding->caused_s > 0 ? figures_wait_s : figures_time_s, finding);
    }
}

static struct finding find_in_all_calls(const struct profile *profile)
{
    const struct totals totals = totals_of(profile);
    const double imbalance = share_of_run(&totals, totals.caused_computing_s);
    const double communication = fmin(share_of(&totals.shares, SHARE_COMMUNICATING) +
                                          share_of_run(&totals, totals.caused_in_mpi_s),
                                      1);
    const double undecided = share_of(&totals.shares, SHARE_UNDECIDED);
    struct finding finding = {.kind = FINDING_BALANCED,
                              .gain_s = imbalance * efficiency_of(profile).run_s};
    if (undecided >= fmax(LARGE_SHARE, fmax(imbalance, communication)) &&
        totals.shares.parts_s[SHARE_UNDECIDED] >= FINDING_NOTABLE_S) {
        finding.kind = FINDING_UNDECIDED;
    } else if (imbalance >= fmax(FINDING_NOTABLE_SHARE, communication / 2) &&
               totals.caused_computing_s >= FINDING_NOTABLE_S) {
        find_imbalance(profile, &totals, &finding);
    } else if (communication >= fmax(LARGE_SHARE, imbalance) &&
               communication * totals.thread_s >= FINDING_NOTABLE_S) {
        finding.kind = FINDING_COMMUNICATION;
        finding.cost = communication;
        find_absent_rank(&totals, &finding);
    } else {
        find_uneven_part(profile, &totals, &finding);
    }
    weigh_cores(&totals, &finding);
    locate(profile, &finding);
    return finding;
}

struct finding finding_of_waiting(const struct profile *profile)
{
    if (profile->waits_analysed != FLAG_YES) {
        struct finding finding = {.kind = FINDING_NOT_ANALYSED};
        locate_largest(profile, figures_time_s, &finding);
        return finding;
    }
    return profile_covers_all_waiting(profile) ? find_in_all_calls(profile)
                                               : finding_in_collectives(profile);
}

struct finding finding_of(const struct profile *profile)
{
    struct finding finding = {};
    return profile->scope == nullptr && finding_in_ending(profile, &finding)
               ? finding
               : finding_of_waiting(profile);
}
