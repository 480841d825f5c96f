#include "tools/analysis/excess.h"

#include <stdlib.h>

#include "mpi/cause/analysis.h"

struct adding {
    const struct profile *profile;
    struct excesses excesses;
};

static struct excess times(struct excess weight, double seconds)
{
    seconds = fmin(fmax(seconds, 0), 1e9);
    return (struct excess){.own_s = weight.own_s * seconds, .others_s = weight.others_s * seconds};
}

static void add_stack(struct adding *adding, double stack, struct excess more)
{
    if (stack >= 0 && stack < (double)adding->profile->stacks.count) {
        excess_add(&adding->excesses.by_stack[(size_t)stack], more);
    }
}

static void add_stretch(struct adding *adding, struct excess_stretch more)
{
    struct excess_stretch *stretch =
        MAP_AT(struct excess_stretch, adding->excesses.stretches, map_key(more.region),
               map_key(more.before) << 32 ^ (map_key(more.after) & UINT32_MAX));
    excess_add(&more.excess, stretch->excess);
    *stretch = more;
}

static void add_whole_run(struct adding *adding, const struct profile_rank *rank,
                          struct excess weight)
{
    for (size_t i = 0; i + 1 < rank->stack_s.count; i += 2) {
        add_stack(adding, rank->stack_s.items[i], times(weight, rank->stack_s.items[i + 1]));
    }
    for (size_t i = 0; i + STRETCH_NUMBERS <= rank->stretches.count; i += STRETCH_NUMBERS) {
        const double *own = &rank->stretches.items[i];
        add_stretch(adding, (struct excess_stretch){.before = own[0],
                                                    .after = own[1],
                                                    .region = own[2],
                                                    .excess = times(weight, own[3])});
    }
}

static bool is_held_up(const struct finding *finding, const struct profile_rank *rank)
{
    return !finding_blames(finding, rank) &&
           (rank->wait_s > 0 || finding->kind == FINDING_UNEVEN_WORK);
}

static void add_blamed(struct adding *adding, const struct finding *finding)
{
    double slow = 0;
    double others = 0;
    LIST_EACH (rank, adding->profile->ranks) {
        slow += finding_blames(finding, rank);
        others += is_held_up(finding, rank);
    }
    LIST_EACH (rank, adding->profile->ranks) {
        if (slow > 0 && others > 0) {
            add_whole_run(adding, rank,
                          (struct excess){.own_s = finding_blames(finding, rank) / slow,
                                          .others_s = is_held_up(finding, rank) / others});
        }
    }
}

/* Whether the rank's time at at_s counts as the slow rank's or as the others'. Each phase of the
 * run has its own slow rank, or none. */
static struct excess weight_at(const struct profile *profile, const struct profile_rank *rank,
                               double at_s)
{
    size_t index = 0;
    CAUSE_SEARCH(index, 0, profile->phases.count, profile->phases.items[index].to_s > at_s);
    const struct profile_phase *phase =
        index < profile->phases.count ? &profile->phases.items[index] : nullptr;
    if (phase == nullptr || at_s < phase->from_s || isnan(phase->rank)) {
        return (struct excess){};
    }
    return phase->rank == rank->rank
               ? (struct excess){.own_s = 1}
               : (struct excess){.others_s = 1 / fmax((double)profile->ranks.count - 1, 1)};
}

static void add_by_phase(struct adding *adding, const struct profile_rank *rank)
{
    const struct profile *profile = adding->profile;
    for (size_t i = 0; i + SAMPLE_NUMBERS <= rank->samples.count; i += SAMPLE_NUMBERS) {
        const double *sample = &rank->samples.items[i];
        add_stack(adding, sample[1], times(weight_at(profile, rank, sample[0]), sample[3]));
    }
    for (size_t instant = 0; instant < rank->history.count; instant++) {
        const struct profile_state *state = profile_state_at(profile, rank, instant);
        if (state != nullptr && state->state == CAUSE_OUTSIDE) {
            const struct excess weight =
                weight_at(profile, rank, ((double)instant + 0.5) * profile->history_s);
            add_stretch(adding,
                        (struct excess_stretch){.before = state->before,
                                                .after = state->site,
                                                .region = state->region,
                                                .excess = times(weight, profile->history_s)});
        }
    }
}

/* If any rank could not be sampled while running, it would seem not to compute at all. So running
 * stacks are then left out for all ranks. */
static void drop_uneven_samples(struct adding *adding)
{
    const struct profile *profile = adding->profile;
    size_t unsampled = 0;
    LIST_EACH (rank, profile->ranks) {
        unsampled += rank->unsampled != nullptr;
    }
    for (size_t i = 0; unsampled > 0 && i < profile->stacks.count; i++) {
        if (profile_stack_state(&profile->stacks.items[i]) == STACK_RUNNING) {
            adding->excesses.by_stack[i] = (struct excess){};
        }
    }
}

struct excesses excesses_of(const struct profile *profile, const struct finding *finding)
{
    struct adding adding = {.profile = profile,
                            .excesses.by_stack =
                                memory_allocate(profile->stacks.count, sizeof(struct excess))};
    if (finding->kind == FINDING_CHANGING_RANK) {
        LIST_EACH (rank, profile->ranks) {
            add_by_phase(&adding, rank);
        }
    } else {
        add_blamed(&adding, finding);
    }
    drop_uneven_samples(&adding);
    return adding.excesses;
}

void excesses_free(struct excesses *excesses)
{
    free(excesses->by_stack);
    opal_map_free(&excesses->stretches);
}
