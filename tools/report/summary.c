#include "tools/report/summary.h"

#include <stdlib.h>
#include <string.h>

#include "tools/analysis/common_span.h"
#include "tools/analysis/onset.h"
#include "tools/analysis/shares.h"
#include "tools/report/headline.h"
#include "tools/report/table.h"

enum {
    FEW_SNAPSHOTS = 256
};

/* "0-2, 5", from the gaps between the ranks that are there. Empty if there are none. */
static void list_missing(const struct profile *profile, char *text, size_t size)
{
    double next = 0;
    for (size_t i = 0; i <= profile->ranks.count; i++) {
        const double rank = i < profile->ranks.count
                                ? profile->ranks.items[i].rank
                                : fmin(or_zero(profile->size), RESULT_MAX_RANKS);
        const size_t length = strlen(text);
        if (rank > next && length + 64 > size) {
            snprintf(text + length, size - length, ", ...");
            return;
        }
        if (rank > next) {
            snprintf(text + length, size - length, rank > next + 1 ? "%s%.0f-%.0f" : "%s%.0f",
                     length > 0 ? ", " : "", next, rank - 1);
        }
        next = fmax(next, rank + 1);
    }
}

static void write_caveat(FILE *stream, bool applies, const char *what, const char *value,
                         enum opal_format format)
{
    if (applies) {
        char *line = memory_format("%s: %s.", what, value);
        table_write_line(stream, "p", line, format);
        free(line);
    }
}

void summary_write_caveats(FILE *stream, const struct profile *profile, enum opal_format format)
{
    const double wall_s = shares_of(profile).wall_s;
    double snapshots = INFINITY;
    double threads = 1;
    double unanalysed = 0;
    double exchange_s = 0;
    double overlapping = 0;
    const char *unsampled = nullptr;
    char missing[256] = "";
    LIST_EACH (rank, profile->ranks) {
        unsampled = unsampled != nullptr ? unsampled : rank->unsampled;
        unanalysed += or_zero(rank->unanalysed_calls);
        exchange_s += or_zero(rank->exchange_s);
        overlapping += rank->mpi_s > rank->wall_s * thread_count_of(rank);
        snapshots = rank->snapshots > 0 ? fmin(snapshots, rank->snapshots) : snapshots;
        threads = fmax(threads, rank->threads);
    }
    list_missing(profile, missing, sizeof missing);
    write_caveat(stream, *missing != '\0', "Missing ranks, which left no figures", missing, format);
    write_caveat(stream,
                 profile->waits_analysed == FLAG_YES && !profile_covers_all_waiting(profile),
                 "This profile's waiting covers blocking collectives only",
                 "other waiting counts as communicating", format);
    write_caveat(stream, profile_was_paused(profile), "Ranks were paused for a time",
                 "that is in no figure", format);
    write_caveat(stream, unsampled != nullptr, "Functions that compute were not sampled", unsampled,
                 format);
    write_caveat(stream, profile->scope != nullptr,
                 "In a part of the run, counts are unknown, and all times are sampled, once in",
                 opal_readable(profile->history_s, OPAL_SECONDS).text, format);
    write_caveat(stream, snapshots < FEW_SNAPSHOTS,
                 "Waiting is only roughly known, from so few snapshots of a rank",
                 opal_exact(snapshots).text, format);
    write_caveat(stream, threads > 1,
                 "The shares are means over the threads that call MPI, of which a rank has up to",
                 opal_exact(threads).text, format);
    write_caveat(stream, unanalysed > 0, "Collectives whose waiting could not be analysed",
                 opal_exact(unanalysed).text, format);
    write_caveat(stream, exchange_s > fmax(0.03 * wall_s, 0.01),
                 "Time in the profiler's own exchanges, counted as communicating",
                 opal_readable(exchange_s / wall_s, OPAL_SHARE).text, format);
    write_caveat(stream, overlapping > 0,
                 "Ranks whose threads together spent more than the wall time in MPI",
                 opal_exact(overlapping).text, format);
    write_caveat(
        stream, profile->mismatched_region_ends > 0,
        "Warning: regions' times may be wrong. Ends that did not match the innermost open region",
        opal_exact(profile->mismatched_region_ends).text, format);
}

const char *summary_share_name(const struct profile *profile, enum share share)
{
    static const char *const names[SHARES] = {"outside MPI", "communicating", "waiting",
                                              "undecided"};
    const bool is_analysed = profile->waits_analysed == FLAG_YES;
    if (profile_covers_all_waiting(profile)) {
        return is_analysed || share != SHARE_WAITING ? names[share] : nullptr;
    }
    if (share == SHARE_WAITING) {
        return is_analysed ? "waiting in collectives" : nullptr;
    }
    if (share == SHARE_COMMUNICATING && !is_analysed) {
        return "in MPI";
    }
    return share != SHARE_UNDECIDED ? names[share] : nullptr;
}

static void write_onset(FILE *stream, const struct profile *profile, const struct finding *waiting,
                        enum opal_format format)
{
    const struct onset onset = onset_of(profile, waiting);
    if (onset.stands_out) {
        char *line = memory_format("That waiting is worst from %s to %s, where it takes %s of the "
                                   "ranks' time; elsewhere, %s.",
                                   opal_readable(onset.from_s, OPAL_SECONDS).text,
                                   opal_readable(onset.to_s, OPAL_SECONDS).text,
                                   opal_readable(onset.share, OPAL_SHARE).text,
                                   opal_readable(onset.share_elsewhere, OPAL_SHARE).text);
        table_write_line(stream, "p", line, format);
        free(line);
    } else if (onset.is_known && format == OPAL_FORMAT_HTML) {
        table_write_line(stream, "p",
                         "That waiting is spread over the run; no one part stands out.", format);
    }
}

void summary_write_efficiency(FILE *stream, const struct profile *profile, enum opal_format format)
{
    struct common_span span = common_span_of(profile);
    const struct efficiency efficiency = efficiency_of(span.profile);
    const struct finding waiting = finding_of_waiting(span.profile);
    double init_s = NAN;
    LIST_EACH (rank, profile->ranks) {
        init_s = fmax(init_s, rank->init_s);
    }
    const struct finding lead = finding_of(profile);
    if (finding_is_of_the_end(&lead) && lead.kind != FINDING_UNFINISHED && waiting.caused_s > 0) {
        char *headline = headline_of(span.profile, &waiting);
        write_caveat(stream, true, "Until then", headline, format);
        free(headline);
    }
    write_onset(stream, span.profile, &waiting, format);
    char *value = memory_format("%s, from load balance %s and communication efficiency %s",
                                opal_readable(efficiency.parallel, OPAL_SHARE).text,
                                opal_readable(efficiency.load_balance, OPAL_SHARE).text,
                                opal_readable(efficiency.communication, OPAL_SHARE).text);
    write_caveat(stream, profile_covers_all_waiting(profile) && isfinite(efficiency.load_balance),
                 "Parallel efficiency", value, format);
    write_caveat(stream, init_s > 0, "MPI_Init, which is in no other figure",
                 opal_readable(init_s, OPAL_SECONDS).text, format);
    free(value);
    common_span_free(&span);
}

void summary_write(FILE *stream, const struct result *result, enum section_length length)
{
    const struct profile *profile = &result->profile;
    const struct finding finding = finding_of(profile);
    const struct shares all = shares_of(profile);
    const size_t ranks = profile->ranks.count;
    char *headline = headline_of(profile, &finding);
    table_write_line(stream, nullptr, headline, OPAL_FORMAT_TABLE);
    free(headline);
    fprintf(stream, "%zu rank%s, %s each:", ranks, ranks == 1 ? "" : "s",
            opal_readable(all.wall_s / (double)ranks, OPAL_SECONDS).text);
    for (enum share share = 0; share < SHARES; share++) {
        if (summary_share_name(profile, share) != nullptr) {
            fprintf(stream, "%s %s %s", share > 0 ? "," : "",
                    opal_readable(share_of(&all, share), OPAL_SHARE).text,
                    summary_share_name(profile, share));
        }
    }
    fputc('\n', stream);
    summary_write_efficiency(stream, profile, OPAL_FORMAT_TABLE);
    write_caveat(stream, result->origin.label != nullptr, "Label", result->origin.label,
                 OPAL_FORMAT_TABLE);
    write_caveat(stream, result->origin.job_id != nullptr && length != SECTION_BRIEF, "Job",
                 result->origin.job_id, OPAL_FORMAT_TABLE);
    summary_write_caveats(stream, profile, OPAL_FORMAT_TABLE);
    for (enum section section = 0; section < SECTIONS; section++) {
        section_write(stream, profile, section, length, OPAL_FORMAT_TABLE);
    }
}
