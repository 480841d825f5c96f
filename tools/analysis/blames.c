#include "tools/analysis/blames.h"

#include <stdlib.h>

enum {
    MOST_BLAMES = 200
};

struct blame {
    double site;
    double rank;
    double wait_s;
    double at; /* the id of the caller, or of the site itself, that has the most of this waiting */
    double at_s;
};

void blames_add(struct blames *blames, double site, double at, double rank, double wait_s)
{
    struct blame *blame = MAP_AT(struct blame, blames->by_site, map_key(site), map_key(rank));
    double *at_s = MAP_AT(double, blames->by_caller, map_key(at), map_key(rank));
    *at_s += wait_s;
    blame->site = site;
    blame->rank = floor(rank);
    blame->wait_s += wait_s;
    if (*at_s > blame->at_s) {
        blame->at = at;
        blame->at_s = *at_s;
    }
}

static int longest_first(const void *left, const void *right)
{
    const struct blame *a = *(struct blame *const *)left;
    const struct blame *b = *(struct blame *const *)right;
    return a->wait_s != b->wait_s ? order_of(b->wait_s, a->wait_s) : order_of(a->rank, b->rank);
}

static void keep(struct profile *profile, const struct profile_site *site,
                 const struct blame *blame)
{
    *LIST_ADD(profile->blame) =
        (struct profile_blame){.rank = blame->rank,
                               .wait_s = blame->wait_s,
                               .at = blame->at_s > blame->wait_s / 2 ? blame->at : blame->site,
                               .name = memory_copy_text(site->name),
                               .location = memory_copy_text(site->place.location),
                               .function = memory_copy_text(site->place.function)};
}

void blames_store(struct blames *blames, struct profile *profile)
{
    size_t count = 0;
    struct lookup lookup = lookup_open(profile);
    struct opal_map caused_by_rank = {};
    struct blame **sorted =
        memory_checked(opal_map_sorted(&blames->by_site, longest_first, &count));
    for (size_t i = 0; i < count; i++) {
        double *caused_s = MAP_AT(double, caused_by_rank, 0, map_key(sorted[i]->rank));
        const struct profile_site *site = lookup_site(&lookup, sorted[i]->site);
        if (site != nullptr && (i < MOST_BLAMES || *caused_s == 0)) {
            keep(profile, site, sorted[i]);
        }
        *caused_s += sorted[i]->wait_s;
    }
    /* If the profile covers all waiting, each rank has its own total already. That is more exact,
     * since sites list only their largest causes. */
    if (!profile_covers_all_waiting(profile)) {
        LIST_EACH (rank, profile->ranks) {
            rank->caused_wait_s = *MAP_AT(double, caused_by_rank, 0, map_key(rank->rank));
        }
    }
    free(sorted);
    lookup_close(&lookup);
    opal_map_free(&caused_by_rank);
    opal_map_free(&blames->by_site);
    opal_map_free(&blames->by_caller);
}
