#include "tools/analysis/finding_ending.h"

#include "tools/analysis/locate.h"

static bool ended_by(const struct profile_rank *rank, const char *cause)
{
    return strcmp(or_empty(rank->ended), cause) == 0;
}

/* Scores how likely a rank is to explain why the job ended. Highest is a rank that ended for a
 * reason other than SIGTERM or SIGINT. Next is one that was outside MPI, since the others were
 * probably waiting for it; and then the one that was longest in its call. */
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

/* Whether the job is still running or was ended from outside, where a launcher or a batch system
 * sends the same signal to all ranks. False for a file without `saved_s`, for which naming the rank
 * is the best that a report can do. */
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
    if (suspect == nullptr) {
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
