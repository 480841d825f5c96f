#include "tools/report/headline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/analysis/code.h"
#include "tools/analysis/common_span.h"
#include "tools/analysis/shares.h"
#include "tools/base/index.h"
#include "tools/base/text.h"
#include "tools/report/rank_list.h"
#include "tools/report/stall_text.h"

#define SHARE(value) opal_readable(value, OPAL_SHARE).text
#define SECONDS(value) opal_readable(value, OPAL_SECONDS).text

/* " in MPI_Allreduce at solver.c:212", with the function where there is no line. */
static void write_where(FILE *stream, const struct finding *finding)
{
    if (finding->call == nullptr) {
        return;
    }
    if (!(finding->there_s > 0)) {
        fputs(", the largest part", stream);
    } else if (strcmp(SECONDS(finding->there_s), SECONDS(finding->waited_s)) != 0) {
        fprintf(stream, ", %s of that", SECONDS(finding->there_s));
    }
    fprintf(stream, " in %.80s", finding->call);
    if (finding->place != nullptr) {
        char *where = lookup_where_text(finding->place, finding->called_from);
        fputs(where, stream);
        free(where);
    }
}

static void write_early_end(FILE *stream, const struct profile_rank *rank)
{
    const char *call = or_empty(rank->in_call);
    fprintf(stream, "the job did not finish: rank %.0f was ended by %.40s", rank->rank,
            or_empty(rank->ended));
    if (*call == '\0') {
        fputs(" outside MPI", stream);
    } else if (strcmp(call, "MPI_Abort") != 0) {
        fprintf(stream, " inside %.80s", call);
    }
    if (rank->in_call_places.count > 0) {
        char *place = profile_place_text(rank->in_call_places.items);
        fprintf(stream, ", called from %.500s", place);
        free(place);
    } else if (rank->backtrace.count > 0 && !isnan(rank->saved_s)) {
        char *place = profile_place_text(rank->backtrace.items);
        fprintf(stream, ", in %.500s", place);
        free(place);
    }
}

static void write_group(FILE *stream, const struct profile *profile, const struct finding *finding)
{
    number_list ranks = {};
    LIST_EACH (rank, profile->ranks) {
        if (finding_blames(finding, rank)) {
            *LIST_ADD(ranks) = rank->rank;
        }
    }
    rank_list_write(stream, &ranks);
    free(ranks.items);
}

static void write_hosts(FILE *stream, const struct profile *profile, const struct finding *finding)
{
    struct index hosts = {};
    size_t count = 0;
    LIST_EACH (rank, profile->ranks) {
        if (finding_blames(finding, rank) && index_add(&hosts, or_empty(rank->host)) == count &&
            count++ < LIST_MOST_NAMED) {
            fprintf(stream, "%s%.80s", count > 1 ? ", " : "", or_empty(rank->host));
        }
    }
    index_free(&hosts);
    rank_list_write_rest(stream, count, count);
}

/* Returns what follows "wait" in the rest of the sentence. */
static const char *write_culprit(FILE *stream, const struct profile *profile,
                                 const struct finding *finding)
{
    const struct profile_rank *rank = finding->rank;
    switch (finding->kind) {
    case FINDING_SLOW_RANK:
        fprintf(stream, "rank %.0f is slow", rank->rank);
        return "for it";
    case FINDING_SERIAL_PHASE:
        fprintf(stream, "rank %.0f works alone for %s, from %s into the run", rank->rank,
                SECONDS(fmin(rank->alone_s, rank->wall_s)), SECONDS(rank->alone_from_s));
        return "for it";
    case FINDING_SLOW_GROUP:
        fputs("ranks ", stream);
        write_group(stream, profile, finding);
        fputs(" are slow", stream);
        return "for them";
    case FINDING_SLOW_HOSTS:
        fputs("the ranks on ", stream);
        write_hosts(stream, profile, finding);
        fputs(" (", stream);
        write_group(stream, profile, finding);
        fputs(") are slow", stream);
        return "for them";
    case FINDING_CHANGING_RANK:
        fputs("the slow rank changes", stream);
        return "for each other";
    default:
        fputs("the ranks take turns and hardly ever work at the same time", stream);
        return "for their turns";
    }
}

/* ". It spends 1.9 s more than the others in solve, and 2 s more between ... and ...". */
static void write_code(FILE *stream, const struct profile *profile, const struct finding *finding)
{
    struct code code = code_of(profile, finding);
    const bool is_group =
        finding->kind == FINDING_SLOW_GROUP || finding->kind == FINDING_SLOW_HOSTS;
    const bool has_samples = code.function != nullptr || code.state != nullptr;
    if (has_samples || code.before != nullptr) {
        fprintf(stream, ". %s spends %s more than the others", is_group ? "Each" : "It",
                SECONDS(has_samples ? code.function_s : code.stretch_s));
    }
    if (code.state != nullptr) {
        fprintf(stream, " %s", code.state);
    }
    if (code.function != nullptr) {
        fprintf(stream, " in %.300s", code.function);
    }
    if (code.caller != nullptr) {
        fprintf(stream, " (via %.300s)", code.caller);
    }
    if (has_samples && code.before != nullptr) {
        fprintf(stream, ", and %s more", SECONDS(code.stretch_s));
    }
    if (code.before != nullptr) {
        char *between = code_between_text(code.before, code.after);
        fprintf(stream, " %s", between);
        free(between);
    }
    if (code.region != nullptr) {
        fprintf(stream, ", in region %.300s", code.region);
    }
    code_free(&code);
}

static void write_imbalance(FILE *stream, const struct profile *profile,
                            const struct finding *finding)
{
    const double run_s = efficiency_of(profile).run_s;
    const char *awaited = write_culprit(stream, profile, finding);
    fprintf(stream, ", which costs %s of the run: ranks wait a sum of %s %s", SHARE(finding->cost),
            SECONDS(finding->waited_s), awaited);
    write_where(stream, finding);
    write_code(stream, profile, finding);
    fprintf(stream, ". %s would win %s of %s (%s)",
            finding->kind == FINDING_TAKING_TURNS ? "Working at once" : "Balancing",
            SECONDS(finding->gain_s), SECONDS(run_s), SHARE(finding->gain_s / run_s));
}

/* Returns false if it is none of the kinds that need only a few words. */
static bool write_lead(FILE *stream, const struct finding *finding)
{
    switch (finding->kind) {
    case FINDING_NOT_ANALYSED:
        fputs("waiting was not analysed", stream);
        return true;
    case FINDING_BALANCED:
        fputs("no rank holds the others up", stream);
        return true;
    case FINDING_TOO_FEW_CORES:
        fprintf(stream, "there are too few cores: ranks had none for %s of their time",
                SHARE(finding->starved));
        return true;
    case FINDING_UNEVEN_WORK:
        fprintf(stream, "the work is uneven: rank %.0f computes %s longer than the mean",
                finding->rank->rank, SHARE(finding->excess));
        return true;
    case FINDING_NO_WAITING:
        fputs("no rank held up the others' collectives", stream);
        return true;
    default:
        return false;
    }
}

static void write_waiting(FILE *stream, const struct profile *profile,
                          const struct finding *finding)
{
    const struct shares all = shares_of(profile);
    if (write_lead(stream, finding)) {
        fprintf(stream, "; MPI took %s of the time", SHARE(1 - share_of(&all, SHARE_OUTSIDE)));
        write_where(stream, finding);
        write_code(stream, profile, finding);
    } else if (finding->kind == FINDING_LATE_RANK) {
        fprintf(stream, "rank %.0f kept the others waiting %s", finding->rank->rank,
                SECONDS(finding->waited_s));
        write_where(stream, finding);
    } else if (finding->kind == FINDING_SHARED_WAITING) {
        fprintf(stream,
                "no one rank is to blame, but ranks spent %s of their time waiting for each other",
                SHARE(share_of(&all, SHARE_WAITING)));
        write_where(stream, finding);
    } else if (finding->kind == FINDING_UNDECIDED) {
        fprintf(stream, "waiting could not be told from communicating for %s of the time",
                SHARE(share_of(&all, SHARE_UNDECIDED)));
        write_where(stream, finding);
    } else if (finding->kind == FINDING_COMMUNICATION) {
        fprintf(stream, "communication, and waiting for ranks that communicate, cost %s of the run",
                SHARE(finding->cost));
        write_where(stream, finding);
        if (finding->absent_rank != nullptr) {
            fprintf(stream,
                    ". But rank %.0f has the most work, and transfers may stand still while it is "
                    "outside MPI",
                    finding->absent_rank->rank);
        }
        fprintf(stream, ". Balancing would win %s",
                SHARE(finding->gain_s / efficiency_of(profile).run_s));
    } else {
        write_imbalance(stream, profile, finding);
    }
    if (finding->starved > 0 && finding->is_starved_alone) {
        fprintf(stream, ". Rank %.0f has too few cores: it had none for %s of its time",
                finding->rank->rank, SHARE(finding->starved));
    } else if (finding->starved > 0 && finding->kind != FINDING_TOO_FEW_CORES) {
        fprintf(stream, ". There are too few cores: ranks had none for %s of their time",
                SHARE(finding->starved));
    }
}

static void write_unfinished(FILE *stream, const struct profile *profile,
                             const struct finding *finding)
{
    if (strcmp(finding->rank->ended, "running") == 0) {
        fputs("the job is still running, or was killed outright. ", stream);
    } else {
        fprintf(stream, "the job did not finish: it was ended by %.40s. ", finding->rank->ended);
    }
    if (finding->kind == FINDING_HELD_UP) {
        stall_write(stream, profile, &finding->stall);
        return;
    }
    struct common_span span = common_span_of(profile);
    const struct finding waiting = finding_of_waiting(span.profile);
    fprintf(stream, "In its first %s, ", SECONDS(span.length_s));
    write_waiting(stream, span.profile, &waiting);
    common_span_free(&span);
}

char *headline_of(const struct profile *profile, const struct finding *finding)
{
    struct text text;
    FILE *stream = text_begin(&text);
    if (profile->scope != nullptr) {
        fprintf(stream, "%s, ", profile->scope);
    }
    if (finding->kind == FINDING_EARLY_END) {
        write_early_end(stream, finding->rank);
    } else if (finding->kind == FINDING_STUCK) {
        stall_write(stream, profile, &finding->stall);
    } else if (finding_is_of_the_end(finding)) {
        write_unfinished(stream, profile, finding);
    } else {
        write_waiting(stream, profile, finding);
    }
    return text_end(&text);
}
