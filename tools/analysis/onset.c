#include "tools/analysis/onset.h"

#include <stdlib.h>

#include "mpi/cause/analysis.h"
#include "opal/base/arithmetic.h"
#include "tools/analysis/lookup.h"

/* A part stands out if it has so many times the rest's share of waiting, and so many points more,
 * and is no longer than this share of the run. */
static constexpr double LEAST_RATIO = 2.5;
static constexpr double LEAST_GAP = 0.05;
static constexpr double LONGEST_PART = 0.9;

struct tally {
    double seen; /* ranks */
    double waiting;
};

static struct tally *count_instants(const struct profile *profile, const struct finding *finding,
                                    size_t instants)
{
    struct tally *tallies = memory_allocate(instants, sizeof *tallies);
    struct lookup lookup = lookup_open(profile);
    LIST_EACH (rank, profile->ranks) {
        for (size_t instant = 0; instant < rank->history.count; instant++) {
            const struct profile_state *state = profile_state_at(profile, rank, instant);
            if (state == nullptr || state->state == CAUSE_PAUSED) {
                continue;
            }
            tallies[instant].seen++;
            if (state->state == CAUSE_WAITING) {
                const struct profile_rank *cause = lookup_rank(&lookup, state->cause);
                tallies[instant].waiting += finding->rank == nullptr ||
                                            (cause != nullptr && finding_blames(finding, cause));
            }
        }
    }
    lookup_close(&lookup);
    return tallies;
}

static struct tally add(struct tally a, struct tally b)
{
    return (struct tally){.seen = a.seen + b.seen, .waiting = a.waiting + b.waiting};
}

static double excess_over(double share, struct tally tally)
{
    return tally.waiting - share * tally.seen;
}

/* The most instants in a row that have no more waiting than the mean. */
static size_t longest_lull(const struct tally *tallies, size_t count, double mean)
{
    size_t longest = 0;
    for (size_t instant = 0, length = 0; instant < count; instant++) {
        length = excess_over(mean, tallies[instant]) <= 0 ? length + 1 : 0;
        longest = OPAL_MAX(longest, length);
    }
    return longest;
}

struct onset onset_of(const struct profile *profile, const struct finding *finding)
{
    size_t instants = 0;
    LIST_EACH (rank, profile->ranks) {
        instants = OPAL_MAX(instants, rank->history.count);
    }
    if (!(finding->caused_s > 0 && profile->history_s > 0 && instants > 0)) {
        return (struct onset){};
    }
    struct tally *tallies = count_instants(profile, finding, instants);
    struct tally all = {};
    for (size_t instant = 0; instant < instants; instant++) {
        all = add(all, tallies[instant]);
    }
    /* Kadane's algorithm: the consecutive instants with the most waiting above the mean. */
    const double mean = all.waiting / fmax(all.seen, 1);
    struct onset onset = {.is_known = all.waiting > 0};
    struct tally best = {};
    struct tally part = {};
    size_t from = 0;
    size_t count = 0;
    for (size_t instant = 0, first = 0; instant < instants; instant++) {
        if (excess_over(mean, part) <= 0) {
            part = (struct tally){};
            first = instant;
        }
        part = add(part, tallies[instant]);
        if (excess_over(mean, part) > excess_over(mean, best)) {
            best = part;
            from = first;
            count = instant + 1 - first;
        }
    }
    /* A loop that waits in every step has a lull at one end, like those between its steps. */
    size_t elsewhere = 0;
    for (size_t instant = 0; instant < instants; instant++) {
        elsewhere += tallies[instant].seen > 0 && (instant < from || instant >= from + count);
    }
    const bool ends_like_a_loop = elsewhere <= 2 * longest_lull(tallies + from, count, mean);
    free(tallies);
    onset.from_s = (double)from * profile->history_s;
    onset.to_s = (double)(from + count) * profile->history_s;
    onset.share = best.waiting / fmax(best.seen, 1);
    onset.share_elsewhere = (all.waiting - best.waiting) / fmax(all.seen - best.seen, 1);
    /* One step of a loop stands out too, but has only a small part of all the waiting. */
    onset.stands_out = !ends_like_a_loop && onset.share >= LEAST_RATIO * onset.share_elsewhere &&
                       onset.share >= onset.share_elsewhere + LEAST_GAP &&
                       best.seen <= LONGEST_PART * all.seen && best.waiting >= all.waiting / 3;
    return onset;
}
