#include "tools/analysis/finding_collectives.h"

#include "tools/analysis/locate.h"
#include "tools/analysis/shares.h"

/* A rank is blamed if it caused this many times what the others did on average. */
static constexpr double STANDS_OUT = 2.0;

static double caused_s(const struct profile_rank *rank)
{
    return rank->caused_wait_s;
}

static bool stands_out(const struct profile *profile, const struct profile_rank *rank)
{
    const struct shares all = shares_of(profile);
    const double others = fmax((double)profile->ranks.count - 1, 1);
    return rank->caused_wait_s >=
               fmax(FINDING_NOTABLE_SHARE * (all.wall_s - rank->wall_s), FINDING_NOTABLE_S) &&
           rank->caused_wait_s >=
               STANDS_OUT * (all.parts_s[SHARE_WAITING] - rank->caused_wait_s) / others;
}

/* With no waiting in collectives, uneven work shows as time in point-to-point calls. */
static struct finding find_balance(const struct profile *profile)
{
    const struct shares all = shares_of(profile);
    const double count = (double)profile->ranks.count;
    const double mean_s = all.parts_s[SHARE_OUTSIDE] / count;
    const struct profile_rank *busiest = rank_with_most(profile, rank_outside_s);
    if (busiest != nullptr && mean_s > 0 &&
        rank_outside_s(busiest) - mean_s >=
            fmax(2 * FINDING_NOTABLE_SHARE * all.wall_s / count, FINDING_NOTABLE_S)) {
        return (struct finding){.kind = FINDING_UNEVEN_WORK,
                                .rank = busiest,
                                .excess = rank_outside_s(busiest) / mean_s - 1};
    }
    return (struct finding){.kind = FINDING_NO_WAITING};
}

struct finding finding_in_collectives(const struct profile *profile)
{
    const struct profile_rank *culprit = rank_with_most(profile, caused_s);
    if (culprit != nullptr && stands_out(profile, culprit)) {
        struct finding finding = {
            .kind = FINDING_LATE_RANK, .rank = culprit, .caused_s = culprit->caused_wait_s};
        locate_blame(profile, &finding);
        return finding;
    }
    const struct shares all = shares_of(profile);
    const bool has_waiting =
        all.parts_s[SHARE_WAITING] >= fmax(FINDING_NOTABLE_SHARE * all.wall_s, FINDING_NOTABLE_S);
    struct finding finding =
        has_waiting ? (struct finding){.kind = FINDING_SHARED_WAITING} : find_balance(profile);
    locate_largest(profile, has_waiting ? figures_wait_s : figures_time_s, &finding);
    return finding;
}
