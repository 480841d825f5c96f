#include "tools/analysis/finding_ending.h"

#include "tools/analysis/locate.h"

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
    if (ended_by(rank, "running")) {
        return 0.5;
    }
    if (!ended_by(rank, "SIGTERM") && !ended_by(rank, "SIGINT")) {
        return 4e9;
    }
    return *or_empty(rank->in_call) == '\0' ? 3e9 : 1 + fmin(fmax(rank->in_call_s, 0), 1e9);
}

/* A launcher or a batch system sends one signal to all. Files from before `saved_s` have nothing
 * better to lead with than the rank. */
static bool is_ended_from_outside(const struct profile *profile, const struct profile_rank *suspect)
{
    static const char *const usual[] = {"running", "SIGTERM", "SIGINT"};
    static const char *const possible[] = {"SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGXCPU"};
    size_t alike = 0;
    bool is_usual = false;
    bool is_possible = false;
    LIST_EACH (rank, profile->ranks) {
        alike += ended_by(rank, suspect->ended);
    }
    for (size_t i = 0; i < OPAL_COUNT_OF(possible); i++) {
        is_usual |= i < OPAL_COUNT_OF(usual) && ended_by(suspect, usual[i]);
        is_possible |= ended_by(suspect, possible[i]);
    }
    return !isnan(suspect->saved_s) && (is_usual || (is_possible && alike > 1));
}

bool finding_in_ending(const struct profile *profile, struct finding *finding)
{
    const struct profile_rank *suspect = rank_with_most(profile, suspicion);
    if (suspect == NULL) {
        return false;
    }
    *finding =
        (struct finding){.kind = FINDING_EARLY_END, .rank = suspect, .stall = stall_of(profile)};
    if (finding->stall.kind > STALL_HELD_UP) {
        finding->kind = FINDING_STUCK;
    } else if (is_ended_from_outside(profile, suspect)) {
        finding->kind = finding->stall.kind == STALL_HELD_UP ? FINDING_HELD_UP : FINDING_UNFINISHED;
    }
    return true;
}
