#include "tools/analysis/locate.h"

#include "tools/analysis/shares.h"

const struct profile_rank *rank_with_most(const struct profile *profile,
                                          double (*amount)(const struct profile_rank *))
{
    const struct profile_rank *best = nullptr;
    LIST_EACH (rank, profile->ranks) {
        if (amount(rank) > (best != nullptr ? amount(best) : 0)) {
            best = rank;
        }
    }
    return best;
}

double rank_outside_s(const struct profile_rank *rank)
{
    return shares_of_rank(rank).parts_s[SHARE_OUTSIDE];
}

double figures_time_s(const struct profile_figures *figures)
{
    return figures->time_s;
}

double figures_wait_s(const struct profile_figures *figures)
{
    return figures->wait_s;
}

void locate_largest(const struct profile *profile, double (*amount)(const struct profile_figures *),
                    struct finding *finding)
{
    double most_s = 0;
    LIST_EACH (site, profile->sites) {
        if (amount(&site->figures) > most_s) {
            most_s = amount(&site->figures);
            finding->call = or_empty(site->name);
            finding->place = &site->place;
            finding->called_from = site->called_from;
        }
    }
    LIST_EACH (call, profile->calls) {
        if (finding->place == nullptr && amount(&call->figures) > most_s) {
            most_s = amount(&call->figures);
            finding->call = call->name;
        }
    }
    if (finding->caused_s > 0) {
        finding->there_s = most_s;
        LIST_EACH (rank, profile->ranks) {
            finding->waited_s += rank->wait_s;
        }
    }
}

void locate_blame(const struct profile *profile, struct finding *finding)
{
    double most_s = 0;
    LIST_EACH (row, profile->blame) {
        if (row->rank == finding->rank->rank && row->wait_s > most_s) {
            most_s = row->wait_s;
            finding->call = or_empty(row->name);
            finding->called_from = row->called_from;
            finding->place =
                row->site >= 0 ? &profile->sites.items[(size_t)row->site].place : nullptr;
        }
    }
    size_t blamed = 0;
    LIST_EACH (rank, profile->ranks) {
        if (finding_blames(finding, rank)) {
            finding->waited_s += rank->caused_wait_s;
            blamed++;
        }
    }
    finding->there_s = blamed == 1 ? most_s : NAN;
}
