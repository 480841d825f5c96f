#include "tools/report/headline.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tools/analysis/shares.h"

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

static void write_headline(FILE *stream, const struct profile *profile,
                           const struct finding *finding)
{
    const struct shares all = shares_of(profile);
    switch (finding->kind) {
    case FINDING_EARLY_END:
        write_early_end(stream, finding->rank);
        return;
    case FINDING_LATE_RANK:
        write_late_rank(stream, finding, profile->ranks.count);
        return;
    case FINDING_SHARED_WAITING:
        fprintf(stream,
                "no one rank is to blame, but ranks spent %s of their time waiting for each other",
                opal_readable(all.wait_s / all.wall_s, OPAL_SHARE).text);
        write_where(stream, finding);
        return;
    case FINDING_UNEVEN_WORK:
        fprintf(stream, "the work is uneven: rank %.0f computes %s longer than the mean",
                finding->rank->rank, opal_readable(finding->excess, OPAL_SHARE).text);
        break;
    case FINDING_NOT_ANALYSED:
        fputs("waiting was not analysed", stream);
        break;
    case FINDING_NO_WAITING:
        fputs("no rank held up the others' collectives", stream);
        break;
    }
    fprintf(stream, "; MPI took %s of the time",
            opal_readable(all.mpi_s / all.wall_s, OPAL_SHARE).text);
    write_where(stream, finding);
}

char *headline_of(const struct profile *profile, const struct finding *finding)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = memory_checked(open_memstream(&text, &size));
    write_headline(stream, profile, finding);
    return memory_checked(fclose(stream) == 0 ? text : NULL);
}
