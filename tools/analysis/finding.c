/* The one sentence that a profile leads with. */
#include <math.h>
#include <string.h>

#include "tools/report/summary.h"

/* A rank is blamed if it cost the others this share of their time, at least this long, and twice
 * what the others caused on average. Short of that, lateness is noise, or everybody's. */
#define NOTABLE_SHARE 0.03
#define NOTABLE_S 0.005
#define STANDS_OUT 2.0

struct profile_shares profile_shares_of_rank(const json_object *rank)
{
    const double wall_s = opal_json_amount(rank, "wall_s");
    const double mpi_s = fmin(
        opal_json_amount(rank, "mpi_s") + fmax(opal_json_amount(rank, "exchange_s"), 0), wall_s);
    return (struct profile_shares){wall_s, mpi_s, fmin(opal_json_amount(rank, "wait_s"), mpi_s)};
}

struct profile_shares profile_shares_of(const json_object *result)
{
    const json_object *ranks = opal_json_get(result, "ranks");
    struct profile_shares all = {0, 0, 0};
    for (size_t i = 0; i < opal_json_length(ranks); i++) {
        const struct profile_shares own = profile_shares_of_rank(opal_json_at(ranks, i));
        all = (struct profile_shares){all.wall_s + own.wall_s, all.mpi_s + own.mpi_s,
                                      all.wait_s + own.wait_s};
    }
    return all;
}

/* The row with the most of something, among those of one rank unless that is not a number. */
static const json_object *largest(const json_object *rows, const char *key, double rank)
{
    const json_object *best = NULL;
    for (size_t i = 0; i < opal_json_length(rows); i++) {
        const json_object *row = opal_json_at(rows, i);
        if ((isnan(rank) || opal_json_number(row, "rank") == rank) &&
            opal_json_amount(row, key) > opal_json_amount(best, key)) {
            best = row;
        }
    }
    return best;
}

struct phrase {
    char text[512];
};

/* " in MPI_Allreduce at solver.c:212", with the function where there is no line. */
static struct phrase where(const char *lead, const json_object *site)
{
    struct phrase phrase = {""};
    const char *location = opal_json_text(site, "location");
    const char *function = opal_json_text(site, "function");
    const bool by_function = strstr(location, "+0x") != NULL && *function != '\0';
    if (site != NULL) {
        snprintf(phrase.text, sizeof phrase.text, "%s in %.80s%s%.300s", lead,
                 opal_json_text(site, "name"),
                 by_function         ? " from "
                 : *location != '\0' ? " at "
                                     : "",
                 by_function ? function : location);
    }
    return phrase;
}

static const json_object *worst_site(const json_object *result, const char *key)
{
    const json_object *site = largest(opal_json_get(result, "sites"), key, NAN);
    return site != NULL ? site : largest(opal_json_get(result, "calls"), key, NAN);
}

/* With no waiting in collectives, uneven work shows as time in point-to-point calls. */
static struct phrase balance(const json_object *result, struct profile_shares all)
{
    const json_object *ranks = opal_json_get(result, "ranks");
    const double count = (double)opal_json_length(ranks);
    const double mean_s = (all.wall_s - all.mpi_s) / count;
    double most_s = 0;
    double busiest = 0;
    for (size_t i = 0; i < opal_json_length(ranks); i++) {
        const json_object *rank = opal_json_at(ranks, i);
        const struct profile_shares own = profile_shares_of_rank(rank);
        const double outside_s = own.wall_s - own.mpi_s;
        busiest = outside_s > most_s ? opal_json_amount(rank, "rank") : busiest;
        most_s = fmax(most_s, outside_s);
    }
    struct phrase phrase = {"no rank held up the others' collectives"};
    if (!opal_json_flag(result, "waits_analysed")) {
        phrase = (struct phrase){"waiting was not analysed"};
    } else if (mean_s > 0 &&
               most_s - mean_s >= fmax(2 * NOTABLE_SHARE * all.wall_s / count, NOTABLE_S)) {
        snprintf(phrase.text, sizeof phrase.text,
                 "the work is uneven: rank %.0f computes %s longer than the mean", busiest,
                 opal_readable(most_s / mean_s - 1, OPAL_SHARE).text);
    }
    return phrase;
}

/* A rank that ended of its own accord is the cause. Failing that, one that was outside MPI is what
 * the others were waiting for; and failing that, the one that was stuck longest is shown. */
static bool find_early_end(const json_object *ranks, struct profile_finding *finding)
{
    const json_object *best = NULL;
    double best_score = 0;
    for (size_t i = 0; i < opal_json_length(ranks); i++) {
        const json_object *rank = opal_json_at(ranks, i);
        const char *ended = opal_json_text(rank, "ended");
        const bool was_stopped = strcmp(ended, "SIGTERM") == 0 || strcmp(ended, "SIGINT") == 0;
        const bool went_on = *ended == '\0' || strcmp(ended, "MPI_Finalize") == 0 ||
                             strcmp(ended, "MPI_Pcontrol") == 0;
        const bool in_mpi = *opal_json_text(rank, "in_call") != '\0';
        const double score = went_on        ? 0
                             : !was_stopped ? 4e9
                             : !in_mpi      ? 3e9
                                            : 1 + fmin(opal_json_amount(rank, "in_call_s"), 1e9);
        if (score > best_score) {
            best = rank;
            best_score = score;
        }
    }
    if (best == NULL) {
        return false;
    }
    const char *call = opal_json_text(best, "in_call");
    const char *site = opal_json_text(best, "in_call_site");
    const bool is_abort = strcmp(call, "MPI_Abort") == 0;
    const int length = snprintf(finding->text, sizeof finding->text,
                                "the job did not finish: rank %.0f was ended by %.40s",
                                opal_json_amount(best, "rank"), opal_json_text(best, "ended"));
    snprintf(finding->text + length, sizeof finding->text - (size_t)length, "%s%.80s%s%.500s",
             is_abort        ? ""
             : *call != '\0' ? " inside "
                             : " outside MPI",
             is_abort ? "" : call, *site != '\0' ? ", called from " : "", site);
    return true;
}

struct profile_finding profile_find(const json_object *result)
{
    struct profile_finding finding = {"", NAN};
    const json_object *ranks = opal_json_get(result, "ranks");
    if (find_early_end(ranks, &finding)) {
        return finding;
    }
    const struct profile_shares all = profile_shares_of(result);
    const json_object *culprit = largest(ranks, "caused_wait_s", NAN);
    const double caused_s = opal_json_amount(culprit, "caused_wait_s");
    const double others = fmax((double)opal_json_length(ranks) - 1, 1);
    const double others_wall_s = all.wall_s - opal_json_amount(culprit, "wall_s");
    if (caused_s >= fmax(NOTABLE_SHARE * others_wall_s, NOTABLE_S) &&
        caused_s >= STANDS_OUT * (all.wait_s - caused_s) / others) {
        finding.blamed_rank = opal_json_amount(culprit, "rank");
        const json_object *site =
            largest(opal_json_get(result, "blame"), "wait_s", finding.blamed_rank);
        const bool is_nearly_all = opal_json_amount(site, "wait_s") >= 0.9 * caused_s;
        char each[64] = "";
        if (others > 1) {
            snprintf(each, sizeof each, " (%s each)",
                     opal_readable(caused_s / others, OPAL_SECONDS).text);
        }
        snprintf(finding.text, sizeof finding.text, "rank %.0f kept the others waiting %s%s%s",
                 finding.blamed_rank, opal_readable(caused_s, OPAL_SECONDS).text,
                 where(is_nearly_all ? "" : ", the largest part", site).text, each);
    } else if (all.wait_s >= fmax(NOTABLE_SHARE * all.wall_s, NOTABLE_S)) {
        snprintf(
            finding.text, sizeof finding.text,
            "no one rank is to blame, but ranks spent %s of their time waiting for each other%s",
            opal_readable(all.wait_s / all.wall_s, OPAL_SHARE).text,
            where(", the largest part", worst_site(result, "wait_s")).text);
    } else {
        snprintf(finding.text, sizeof finding.text, "%s; MPI took %s of the time%s",
                 balance(result, all).text, opal_readable(all.mpi_s / all.wall_s, OPAL_SHARE).text,
                 where(", the largest part", worst_site(result, "time_s")).text);
    }
    return finding;
}
