#include <stdlib.h>

#include "tools/analysis/places.h"
#include "tools/result/parse.h"
#include "tools/timeline/timeline.h"

struct reading {
    struct timeline *timeline;
    FILE *stream;
    struct places places;
    char *text;
    size_t room;
    /* Of the rank that is being read: */
    int rank;
    struct opal_map sites; /* of texts, by id */
    number_list spans;     /* the index in the timeline, by the rank's own index */
};

static bool read_text(struct reading *reading)
{
    return getdelim(&reading->text, &reading->room, '\0', reading->stream) > 0;
}

/* One copy serves all the spans that have the text. */
static const char *keep_text(struct timeline *timeline, const char *text)
{
    uint64_t key = 0;
    const char *kept = opal_map_find_name(&timeline->texts, nullptr, text, 0, &key);
    return kept != nullptr ? kept : memory_checked(opal_map_add(&timeline->texts, 0, key, 0, text));
}

static bool read_sites(struct reading *reading)
{
    struct problem problem;
    struct result part;
    if (!result_parse(reading->text, strlen(reading->text), &part, &problem)) {
        return false;
    }
    const bool is_one_rank = part.kind == RESULT_PROFILE && part.profile.ranks.count == 1;
    for (size_t i = 0; is_one_rank && i < part.profile.sites.count; i++) {
        const struct profile_site *site = &part.profile.sites.items[i];
        char *text = profile_place_text(
            site->frames.count > 0 ? places_find(&reading->places, site->frames.items)->items
                                   : &site->place);
        *MAP_AT(const char *, reading->sites, 0, map_key(site->id)) =
            keep_text(reading->timeline, text);
        free(text);
    }
    reading->rank = is_one_rank ? (int)part.profile.ranks.items->rank : 0;
    result_free(&part);
    return is_one_rank;
}

/* NOLINTBEGIN(*unix.Malloc): the analyser loses track of `text`, which timeline_read frees. */
static bool read_span(struct reading *reading)
{
    struct timeline *timeline = reading->timeline;
    struct timeline_span span = {};
    if (fread(&span.own, sizeof span.own, 1, reading->stream) != 1 || !read_text(reading)) {
        return false;
    }
    const char *const *site = opal_map_find(&reading->sites, 0, map_key(span.own.site));
    span.name = keep_text(timeline, reading->text);
    span.site = site != nullptr ? *site : nullptr;
    while (span.own.index >= 0 && reading->spans.count <= (size_t)span.own.index) {
        *LIST_ADD(reading->spans) = (double)timeline->spans.count;
    }
    *LIST_ADD(timeline->spans) = span;
    return true;
}

static bool read_message(struct reading *reading)
{
    struct timeline *timeline = reading->timeline;
    struct trace_message own;
    if (fread(&own, sizeof own, 1, reading->stream) != 1) {
        return false;
    }
    if (own.role == TRACE_TOTAL) {
        *MAP_AT(uint32_t, timeline->totals, opal_hash_mix((uint64_t)reading->rank, own.lane),
                trace_envelope_key(&own)) = own.number;
    } else if (own.span >= 0 && (size_t)own.span < reading->spans.count) {
        *LIST_ADD(timeline->messages) = (struct timeline_message){
            .own = own, .span = (size_t)reading->spans.items[own.span], .rank = reading->rank};
    }
    return true;
}

static bool read_label(struct reading *reading)
{
    struct timeline_rank rank = {.rank = reading->rank,
                                 .end_of_spans = reading->timeline->spans.count};
    if (fread(&rank.label, sizeof rank.label, 1, reading->stream) != 1 || !read_text(reading)) {
        return false;
    }
    rank.name = keep_text(reading->timeline, reading->text);
    *LIST_ADD(reading->timeline->ranks) = rank;
    return true;
}

static bool read_rank(struct reading *reading)
{
    bool is_good = read_sites(reading);
    int kind = EOF;
    while (is_good && (kind = getc(reading->stream)) != TRACE_LABEL) {
        is_good = kind == TRACE_SPAN ? read_span(reading)
                                     : kind == TRACE_MESSAGE && read_message(reading);
    }
    opal_map_free(&reading->sites);
    reading->spans.count = 0;
    return is_good && read_label(reading);
}

bool timeline_read(struct timeline *timeline, FILE *stream)
{
    struct reading reading = {.timeline = timeline, .stream = stream};
    bool is_good = true;
    while (is_good && read_text(&reading)) {
        is_good = read_rank(&reading);
    }
    places_free(&reading.places);
    free(reading.spans.items);
    free(reading.text);
    return is_good && feof(stream) && timeline->ranks.count > 0;
}
/* NOLINTEND(*unix.Malloc) */

void timeline_free(struct timeline *timeline)
{
    free(timeline->ranks.items);
    free(timeline->spans.items);
    free(timeline->messages.items);
    opal_map_free(&timeline->totals);
    opal_map_free(&timeline->texts);
}
