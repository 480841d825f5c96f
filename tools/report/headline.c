#include "tools/report/headline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "opal/base/arithmetic.h"
#include "tools/analysis/shares.h"
#include "tools/base/index.h"

enum {
    MOST_NAMED = 6
};

#define SHARE(value) opal_readable(value, OPAL_SHARE).text
#define SECONDS(value) opal_readable(value, OPAL_SECONDS).text

/* " in MPI_Allreduce at solver.c:212", with the function where there is no line. */
static void write_where(FILE *stream, const struct finding *finding)
{
    const struct profile_place *place = finding->place;
    if (finding->call == NULL) {
        return;
    }
    fprintf(stream, "%s in %.80s", finding->is_nearly_all_there ? "" : ", the largest part",
            finding->call);
    if (place != NULL && isnan(place->line) && *or_empty(place->function) != '\0') {
        fprintf(stream, " from %.300s", place->function);
    } else if (place != NULL && *or_empty(place->location) != '\0') {
        fprintf(stream, " at %.300s", place->location);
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
    }
}

static void write_late_rank(FILE *stream, const struct finding *finding, size_t ranks)
{
    const double caused_s = finding->rank->caused_wait_s;
    fprintf(stream, "rank %.0f kept the others waiting %s", finding->rank->rank,
            opal_readable(caused_s, OPAL_SECONDS).text);
    write_where(stream, finding);
    if (ranks > 2) {
        fprintf(stream, " (%s each)",
                opal_readable(caused_s / (double)(ranks - 1), OPAL_SECONDS).text);
    }
}

/* "2, 3" or "0-63, 128". */
static void write_group(FILE *stream, const struct profile *profile, const struct finding *finding)
{
    const struct profile_rank *ranks = profile->ranks.items;
    size_t named = 0;
    size_t count = 0;
    for (size_t first = 0, end = 0; first < profile->ranks.count;
         first = OPAL_MAX(end, first + 1)) {
        for (end = first; end < profile->ranks.count && finding_blames(finding, &ranks[end]) &&
                          ranks[end].rank == ranks[first].rank + (double)(end - first);) {
            end++;
        }
        count += end - first;
        if (end > first && named++ < MOST_NAMED) {
            fprintf(stream, "%s%.0f", named > 1 ? ", " : "", ranks[first].rank);
            if (end - first > 1) {
                fprintf(stream, "%s%.0f", end - first > 2 ? "-" : " and ", ranks[end - 1].rank);
            }
        }
    }
    if (named > MOST_NAMED) {
        fprintf(stream, ", ... (%zu in all)", count);
    }
}

static void write_hosts(FILE *stream, const struct profile *profile, const struct finding *finding)
{
    struct index hosts = {0};
    size_t count = 0;
    LIST_EACH (rank, profile->ranks) {
        if (finding_blames(finding, rank) && index_add(&hosts, or_empty(rank->host)) == count &&
            count++ < MOST_NAMED) {
            fprintf(stream, "%s%.80s", count > 1 ? ", " : "", or_empty(rank->host));
        }
    }
    index_free(&hosts);
    if (count > MOST_NAMED) {
        fprintf(stream, ", ... (%zu in all)", count);
    }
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
        return "for it";
    default:
        fputs("the ranks take turns and hardly ever work at the same time", stream);
        return "for their turns";
    }
}

static void write_imbalance(FILE *stream, const struct profile *profile,
                            const struct finding *finding)
{
    const double run_s = efficiency_of(profile).run_s;
    const char *awaited = write_culprit(stream, profile, finding);
    fprintf(stream, ", which costs %s of the run: ranks wait a sum of %s %s", SHARE(finding->cost),
            SECONDS(finding->caused_s), awaited);
    write_where(stream, finding);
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

static void write_headline(FILE *stream, const struct profile *profile,
                           const struct finding *finding)
{
    const struct shares all = shares_of(profile);
    if (write_lead(stream, finding)) {
        fprintf(stream, "; MPI took %s of the time", SHARE(1 - share_of(&all, SHARE_OUTSIDE)));
        write_where(stream, finding);
    } else if (finding->kind == FINDING_EARLY_END) {
        write_early_end(stream, finding->rank);
    } else if (finding->kind == FINDING_LATE_RANK) {
        write_late_rank(stream, finding, profile->ranks.count);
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
        if (finding->absent_rank != NULL) {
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

char *headline_of(const struct profile *profile, const struct finding *finding)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = memory_checked(open_memstream(&text, &size));
    write_headline(stream, profile, finding);
    return memory_checked(fclose(stream) == 0 ? text : NULL);
}
