#include "tools/analysis/runs.h"

#include <stdlib.h>

#include "tools/analysis/finding.h"
#include "tools/analysis/shares.h"
#include "tools/base/text.h"

/* The first rows of a comparison's changes. */
enum total {
    TOTAL_RUN,
    TOTAL_OUTSIDE,
    TOTAL_IN_MPI,
    TOTAL_COMMUNICATING,
    TOTAL_WAITING,
    TOTAL_UNDECIDED,
    TOTALS,
};

static const struct {
    const char *name;
    size_t offset;
} totals[TOTALS] = {
    [TOTAL_RUN] = {"run time", offsetof(struct comparison_run, run_s)},
    [TOTAL_OUTSIDE] = {"outside MPI", offsetof(struct comparison_run, outside_s)},
    [TOTAL_IN_MPI] = {"in MPI", offsetof(struct comparison_run, mpi_s)},
    [TOTAL_COMMUNICATING] = {"communicating", offsetof(struct comparison_run, communicating_s)},
    [TOTAL_WAITING] = {"waiting", offsetof(struct comparison_run, wait_s)},
    [TOTAL_UNDECIDED] = {"undecided", offsetof(struct comparison_run, undecided_s)},
};

static void add_launch(struct comparison_run *run, const struct profile *profile)
{
    const struct efficiency efficiency = efficiency_of(profile);
    const struct shares all = shares_of(profile);
    const struct finding finding = finding_of_waiting(profile);
    const double weight = 1 / run->launches;
    const double divided = changes_know_waiting(profile) ? weight / run->ranks : NAN;
    run->run_s += weight * efficiency.run_s;
    run->outside_s += weight * all.parts_s[SHARE_OUTSIDE] / run->ranks;
    run->mpi_s += weight * (all.wall_s - all.parts_s[SHARE_OUTSIDE]) / run->ranks;
    run->communicating_s += divided * all.parts_s[SHARE_COMMUNICATING];
    run->wait_s += divided * all.parts_s[SHARE_WAITING];
    run->undecided_s += divided * all.parts_s[SHARE_UNDECIDED];
    run->parallel_efficiency += weight * efficiency.parallel;
    run->load_balance += weight * efficiency.load_balance;
    run->communication_efficiency += weight * efficiency.communication;
    run->gain_s += finding.caused_s > 0 && finding.gain_s > 0 ? weight * finding.gain_s : NAN;
    if (run->caveat == nullptr && profile_was_paused(profile)) {
        run->caveat = memory_copy_text("was paused for a time, which is not counted");
    } else if (run->caveat == nullptr && finding.starved > 0) {
        run->caveat = memory_copy_text("had too few cores");
    }
}

static struct comparison_run run_of(const profile_set *set, const char *name)
{
    const struct result *first = set->items[0];
    struct comparison_run run = {.run = memory_copy_text(name),
                                 .file = memory_copy_text(first->origin.file),
                                 .label = memory_copy_text(first->origin.label),
                                 .launches = (double)set->count,
                                 .ranks = (double)first->profile.ranks.count,
                                 .speedup = NAN,
                                 .ideal_speedup = NAN,
                                 .scaling_efficiency = NAN,
                                 .lost_s = NAN};
    struct text command;
    text_begin(&command);
    LIST_EACH (word, first->origin.command) {
        fprintf(command.stream, "%s%s", word > first->origin.command.items ? " " : "", *word);
    }
    run.command = text_end(&command);
    LIST_EACH (launch, *set) {
        add_launch(&run, &(*launch)->profile);
    }
    return run;
}

static double total_of(const struct comparison_run *run, enum total total)
{
    return *(const double *)((const char *)run + totals[total].offset);
}

static void add_totals(comparison_change_list *changes, const struct comparison_run *a,
                       const struct comparison_run *b, double ideal)
{
    for (enum total total = 0; total < TOTALS; total++) {
        struct comparison_change *row = record_append(&comparison_change_record, &changes->any);
        row->kind = memory_copy_text(COMPARISON_TOTAL);
        row->name = memory_copy_text(totals[total].name);
        row->a_s = total_of(a, total);
        row->b_s = total_of(b, total);
        row->change_s = row->b_s - ideal * row->a_s;
    }
}

/* How much of a total's change this row has; not a number if it is no part of that total. */
static double part_of(const struct comparison_change *row, enum total total, double ideal)
{
    const double waiting_s = row->b_wait_s - ideal * row->a_wait_s;
    if (strcmp(row->kind, total == TOTAL_OUTSIDE ? COMPARISON_FUNCTION : COMPARISON_SITE) != 0) {
        return NAN;
    }
    if (total == TOTAL_WAITING) {
        return waiting_s;
    }
    return total == TOTAL_OUTSIDE ? row->change_s : row->change_s - or_zero(waiting_s);
}

/* Ranks wait for the one with the most work, so their mean waiting follows the gap between its time
 * and the mean. This is the row of that kind whose gap explains the most, and at least half. */
static const struct comparison_change *find_uneven(const comparison_change_list *changes,
                                                   const char *kind, double sign)
{
    const struct comparison_change *found = nullptr;
    double most_s = sign * changes->items[TOTAL_WAITING].change_s / 2;
    LIST_EACH (row, *changes) {
        const double gap_s = sign * (row->most_change_s - row->change_s);
        /* A region that has waiting in it is uneven through that waiting. */
        const bool waits = row->a_wait_s + row->b_wait_s > (row->a_s + row->b_s) / 10;
        if (strcmp(row->kind, kind) == 0 && gap_s > most_s && !waits) {
            found = row;
            most_s = gap_s;
        }
    }
    return found;
}

struct runs_cause runs_find_cause(const comparison_change_list *changes, double ideal, double sign)
{
    const bool is_divided = !isnan(changes->items[TOTAL_WAITING].change_s);
    struct runs_cause cause = {};
    double most_s = 0;
    for (enum total total = TOTAL_OUTSIDE; total < TOTALS; total++) {
        if (sign * changes->items[total].change_s > most_s &&
            !(total == TOTAL_IN_MPI && is_divided)) {
            cause.total = &changes->items[total];
            most_s = sign * cause.total->change_s;
        }
    }
    /* Code that has under a quarter of it is not worth naming. */
    most_s /= 4;
    for (size_t i = TOTALS; i < changes->count && cause.total != nullptr; i++) {
        const double part_s =
            sign * part_of(&changes->items[i], (enum total)(cause.total - changes->items), ideal);
        if (part_s > most_s) {
            cause.code = &changes->items[i];
            most_s = part_s;
        }
    }
    if (cause.total == &changes->items[TOTAL_WAITING]) {
        cause.uneven = find_uneven(changes, COMPARISON_FUNCTION, sign);
        if (cause.uneven == nullptr ||
            strncmp(cause.uneven->name, "unknown", strlen("unknown")) == 0) {
            cause.uneven = find_uneven(changes, COMPARISON_REGION, sign);
        }
    }
    return cause;
}

char *runs_cause_text(struct runs_cause cause)
{
    struct text text;
    fputs(cause.total->name, text_begin(&text));
    if (cause.code != nullptr) {
        fprintf(text.stream, ", above all in %s", cause.code->name);
    }
    if (cause.uneven != nullptr) {
        fprintf(text.stream, ", for uneven work in %s", cause.uneven->name);
    }
    return text_end(&text);
}

void runs_compare(const profile_set sets[2], const struct comparison_rules *rules,
                  struct comparison *comparison)
{
    launch_list times[2] = {};
    for (int side = 0; side < 2; side++) {
        *LIST_ADD(comparison->runs) = run_of(&sets[side], side == 0 ? "A" : "B");
        LIST_EACH (launch, sets[side]) {
            const double run_s = efficiency_of(&(*launch)->profile).run_s;
            *LIST_ADD(times[side]) =
                (struct launch){.median_s = run_s, .ci_low_s = run_s, .ci_high_s = run_s};
        }
    }
    const struct comparison_run *runs = comparison->runs.items;
    struct comparison_row *row = LIST_ADD(comparison->results);
    *row = comparison_of(&times[0], &times[1], rules, 1);
    row->collective = memory_copy_text(totals[TOTAL_RUN].name);
    row->ranks = runs->ranks;
    row->bytes = NAN;
    free(times[0].items);
    free(times[1].items);
    add_totals(&comparison->changes, &runs[0], &runs[1], 1);
    changes_add(&comparison->changes, &sets[0], &sets[1], 1);
}

void runs_scale(const profile_set *sets, size_t count, bool is_weak, struct comparison *comparison)
{
    comparison->scaling = memory_copy_text(is_weak ? "weak" : "strong");
    for (size_t i = 0; i < count; i++) {
        const char *name = i + 1 == count ? "B" : nullptr;
        struct comparison_run *run = LIST_ADD(comparison->runs);
        *run = run_of(&sets[i], i == 0 ? "A" : name);
        const struct comparison_run *first = comparison->runs.items;
        const double ideal = is_weak ? 1 : first->ranks / run->ranks;
        run->speedup = first->run_s / run->run_s;
        run->ideal_speedup = 1 / ideal;
        run->scaling_efficiency = run->speedup * ideal;
        run->lost_s = run->run_s - ideal * first->run_s;

        record_free_list(&comparison_change_record, &comparison->changes.any);
        add_totals(&comparison->changes, first, run, ideal);
        changes_add(&comparison->changes, &sets[0], &sets[i], ideal);
        const struct runs_cause cause = runs_find_cause(&comparison->changes, ideal, 1);
        if (run->lost_s > 0 && cause.total != nullptr) {
            run->lost_in = runs_cause_text(cause);
        }
    }
}
