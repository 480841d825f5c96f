#include "tools/analysis/finding.h"

#include <string.h>

#include "tools/analysis/shares.h"

/* A rank is blamed if it cost the others this share of their time, at least this long, and twice
 * what the others caused on average. Short of that, lateness is noise, or everybody's. */
#define NOTABLE_SHARE 0.03
#define NOTABLE_S 0.005
#define STANDS_OUT 2.0

static bool ended_by(const struct profile_rank *rank, const char *cause)
{
    return strcmp(or_empty(rank->ended), cause) == 0;
}

/* A rank that ended of its own accord is the cause. Failing that, one that was outside MPI is what
 * the others were waiting for; and failing that, the one that was stuck longest is shown. */
static double suspicion(const struct profile_rank *rank)
{
    if (ended_by(rank, "") || ended_by(rank, "MPI_Finalize") || ended_by(rank, "MPI_Pcontrol")) {
        return 0;
    }
    if (!ended_by(rank, "SIGTERM") && !ended_by(rank, "SIGINT")) {
        return 4e9;
    }
    return *or_empty(rank->in_call) == '\0' ? 3e9 : 1 + fmin(fmax(rank->in_call_s, 0), 1e9);
}

static double caused_s(const struct profile_rank *rank)
{
    return rank->caused_wait_s;
}

static double outside_s(const struct profile_rank *rank)
{
    const struct shares own = shares_of_rank(rank);
    return own.wall_s - own.mpi_s;
}

/* Null if no rank has any. */
static const struct profile_rank *rank_with_most(const struct profile *profile,
                                                 double (*amount)(const struct profile_rank *))
{
    const struct profile_rank *best = NULL;
    LIST_EACH (rank, profile->ranks) {
        if (amount(rank) > (best != NULL ? amount(best) : 0)) {
            best = rank;
        }
    }
    return best;
}

static void locate_largest(const struct profile *profile, bool of_waiting, struct finding *finding)
{
    double most_s = 0;
    LIST_EACH (site, profile->sites) {
        const double own_s = of_waiting ? site->figures.wait_s : site->figures.time_s;
        if (own_s > most_s) {
            most_s = own_s;
            finding->call = or_empty(site->name);
            finding->place = &site->place;
        }
    }
    LIST_EACH (call, profile->calls) {
        const double own_s = of_waiting ? call->figures.wait_s : call->figures.time_s;
        if (finding->place == NULL && own_s > most_s) {
            most_s = own_s;
            finding->call = call->name;
        }
    }
}

static struct finding blame(const struct profile *profile, const struct profile_rank *rank)
{
    struct finding finding = {.kind = FINDING_LATE_RANK, .rank = rank};
    double most_s = 0;
    LIST_EACH (row, profile->blame) {
        if (row->rank == rank->rank && row->wait_s > most_s) {
            most_s = row->wait_s;
            finding.call = or_empty(row->name);
            finding.place = row->site >= 0 ? &profile->sites.items[(size_t)row->site].place : NULL;
        }
    }
    finding.is_nearly_all_there = most_s >= 0.9 * rank->caused_wait_s;
    return finding;
}

static bool stands_out(const struct profile *profile, const struct profile_rank *rank)
{
    const struct shares all = shares_of(profile);
    const double others = fmax((double)profile->ranks.count - 1, 1);
    return rank->caused_wait_s >= fmax(NOTABLE_SHARE * (all.wall_s - rank->wall_s), NOTABLE_S) &&
           rank->caused_wait_s >= STANDS_OUT * (all.wait_s - rank->caused_wait_s) / others;
}

/* With no waiting in collectives, uneven work shows as time in point-to-point calls. */
static struct finding find_balance(const struct profile *profile)
{
    const struct shares all = shares_of(profile);
    const double count = (double)profile->ranks.count;
    const double mean_s = (all.wall_s - all.mpi_s) / count;
    const struct profile_rank *busiest = rank_with_most(profile, outside_s);
    if (profile->waits_analysed != FLAG_YES) {
        return (struct finding){.kind = FINDING_NOT_ANALYSED};
    }
    if (busiest != NULL && mean_s > 0 &&
        outside_s(busiest) - mean_s >= fmax(2 * NOTABLE_SHARE * all.wall_s / count, NOTABLE_S)) {
        return (struct finding){.kind = FINDING_UNEVEN_WORK,
                                .rank = busiest,
                                .excess = outside_s(busiest) / mean_s - 1};
    }
    return (struct finding){.kind = FINDING_NO_WAITING};
}

struct finding finding_of(const struct profile *profile)
{
    const struct profile_rank *ended = rank_with_most(profile, suspicion);
    if (ended != NULL) {
        return (struct finding){.kind = FINDING_EARLY_END, .rank = ended};
    }
    const struct profile_rank *culprit = rank_with_most(profile, caused_s);
    if (culprit != NULL && stands_out(profile, culprit)) {
        return blame(profile, culprit);
    }
    const struct shares all = shares_of(profile);
    const bool has_waiting = all.wait_s >= fmax(NOTABLE_SHARE * all.wall_s, NOTABLE_S);
    struct finding finding =
        has_waiting ? (struct finding){.kind = FINDING_SHARED_WAITING} : find_balance(profile);
    locate_largest(profile, has_waiting, &finding);
    return finding;
}
