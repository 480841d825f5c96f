#include "tools/page/profile.h"

#include <stdlib.h>

#include "tools/analysis/common_span.h"
#include "tools/analysis/onset.h"
#include "tools/page/page.h"
#include "tools/page/peers.h"
#include "tools/page/ranks.h"
#include "tools/report/headline.h"
#include "tools/report/summary.h"

/* What the script needs to know of the whole run. */
struct run {
    double run_s;
    double history_s;
    double rank;   /* that the finding is about, or that is looked up first */
    double from_s; /* the part of the run that stands out */
    double to_s;
};

#define RECORD struct run
static const struct field run_fields[] = {PAGE_DATA(run_s, NUMBER), PAGE_DATA(history_s, NUMBER),
                                          PAGE_DATA(rank, NUMBER),  PAGE_DATA(from_s, NUMBER),
                                          PAGE_DATA(to_s, NUMBER),  FIELDS_END};
static const struct record run_record = {sizeof(RECORD), run_fields};

static void write_run(FILE *page, const struct profile *profile, const struct finding *finding)
{
    struct common_span span = common_span_of(profile);
    const struct finding waiting = finding_of_waiting(span.profile);
    const struct onset onset = onset_of(span.profile, &waiting);
    const struct profile_rank *rank = finding->rank;
    if (finding->kind == FINDING_STUCK || finding->kind == FINDING_HELD_UP) {
        rank = finding->stall.rank;
    } else if (finding->kind == FINDING_UNFINISHED) {
        rank = waiting.rank;
    }
    const struct run run = {.run_s = efficiency_of(profile).run_s,
                            .history_s = profile->history_s,
                            .rank = rank != nullptr ? rank->rank : NAN,
                            .from_s = onset.stands_out ? onset.from_s : NAN,
                            .to_s = onset.stands_out ? onset.to_s : NAN};
    page_data(page, "run", (struct table){.record = &run_record, .items = &run, .count = 1});
    common_span_free(&span);
}

static void write_shares(FILE *page, const struct profile *profile)
{
    const struct shares all = shares_of(profile);
    fputs("<h2>Where the time went</h2>\n<p class=keys>", page);
    for (enum share share = 0; share < SHARES; share++) {
        if (summary_share_name(profile, share) != nullptr) {
            fprintf(page, "<span><i class=\"key state%d\"></i>%s %s</span> ", (int)share,
                    opal_readable(share_of(&all, share), OPAL_SHARE).text,
                    summary_share_name(profile, share));
        }
    }
    fputs("</p>\n", page);
}

static void write_sections(FILE *page, const struct profile *profile, enum section first,
                           enum section last)
{
    for (enum section section = first; section <= last; section++) {
        section_write(page, profile, section, SECTION_LONG, OPAL_FORMAT_HTML);
    }
}

void page_profile(FILE *page, const struct result *result)
{
    const struct profile *profile = &result->profile;
    const struct finding finding = finding_of(profile);
    char *headline = headline_of(profile, &finding);
    page_begin_article(page, headline);
    free(headline);
    page_origin(page, &result->origin);
    summary_write_efficiency(page, profile, OPAL_FORMAT_HTML);
    summary_write_caveats(page, profile, OPAL_FORMAT_HTML);
    write_run(page, profile, &finding);
    page_ranks(page, profile);
    page_peers(page, profile);

    page_view(page, "contents");
    page_view(page, "chain");
    write_sections(page, profile, SECTION_PLACES, SECTION_PLACES);
    write_shares(page, profile);
    page_view(page, "map");
    write_sections(page, profile, SECTION_BLAME, SECTION_CODE);
    page_view(page, "lookup");
    write_sections(page, profile, SECTION_ENDS, SECTION_ENDS);
    write_sections(page, profile, SECTION_HOSTS, SECTION_THREADS);
    page_view(page, "matrices");
    write_sections(page, profile, SECTION_CALLS, SECTION_FUNCTIONS);
    write_sections(page, profile, SECTION_REGIONS, SECTION_PHASES);
    page_end_article(page);
}
